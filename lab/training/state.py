"""All that a training run has reached, and the checkpoint file that holds it."""

import contextlib
import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from core.errors import InputError
from lab.files import replacing
from lab.resuming import refuse_changes
from lab.training.weights import Floats, blank_weights, width_of

FORMAT = 1
ARRAYS = ("weights", "means", "squares")


class Measurement(NamedTuple):
    positions: int  # learnt from so far
    training_loss: float  # since the measurement before
    validation_loss: float


@dataclass
class State:
    weights: Floats
    means: Floats = field(init=False)  # of recent gradients
    squares: Floats = field(init=False)  # the mean of their squares
    steps: int = 0
    course: list[Measurement] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.means, self.squares = (blank_weights(width_of(self.weights)) for _ in range(2))

    def save(self, path: Path, settings: dict[str, str], counts: Sequence[int]) -> None:
        """`counts` has the number of positions in each file of data."""
        notes = {"format": FORMAT, "settings": settings, "counts": counts}
        notes |= {"steps": self.steps, "course": self.course}
        arrays = {name: getattr(self, name) for name in ARRAYS}
        with replacing(path) as file:
            np.savez(file, notes=json.dumps(notes), **arrays)

    def restore(self, path: Path, settings: dict[str, str]) -> None:
        with _opened(path) as (notes, arrays):
            refuse_changes(path, dict(notes["settings"]), settings)
            for name in ARRAYS:
                getattr(self, name)[:] = arrays[name]
            self.steps = int(notes["steps"])
            self.course = [Measurement(*values) for values in notes["course"]]


def saved_counts(path: Path) -> list[int]:
    """As given to `save`. Empty if the checkpoint does not say."""
    with _opened(path) as (notes, _):
        return list(map(int, notes.get("counts", [])))


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Mapping[str, Floats]]]:
    try:
        with np.load(path) as saved:
            notes = json.loads(saved["notes"].item())
            if (version := int(notes["format"])) > FORMAT:
                raise InputError(f"{path}: format {version} is newer than this Taipan's {FORMAT}")
            yield notes, saved
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(f"{path}: not a sound checkpoint; remove it to start again") from error

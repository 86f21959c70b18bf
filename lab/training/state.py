"""All that a training run has reached, and the checkpoint file that holds it."""

import contextlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from core.errors import InputError, refuse_newer_format
from lab.files import replacing
from lab.resuming import refuse_changes
from lab.training.weights import Floats, Shape

FORMAT = 3  # 2 is the same but never has gates, and 1 never has king buckets either
ARRAYS = ("weights", "means", "squares")


class Measurement(NamedTuple):
    positions: int  # learnt from so far
    training_loss: float  # since the measurement before
    validation_loss: float


@dataclass
class State:
    shape: Shape
    weights: Floats
    means: Floats = field(init=False)  # of recent gradients: Adam's first moment
    squares: Floats = field(init=False)  # the mean of their squares: its second moment
    steps: int = 0
    history: list[Measurement] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.means, self.squares = self.shape.blank(), self.shape.blank()

    def save(self, path: Path, settings: dict[str, str], counts: Sequence[int]) -> None:
        """Write the checkpoint. `counts` has the number of positions in each file of data."""
        notes = {"format": FORMAT, "settings": settings, "counts": counts}
        notes |= {"steps": self.steps, "course": self.history}
        arrays = {name: getattr(self, name) for name in ARRAYS}
        with replacing(path) as file:
            np.savez(file, notes=json.dumps(notes), **arrays)

    def restore(self, path: Path, settings: dict[str, str]) -> None:
        with _opened(path) as (notes, arrays):
            refuse_changes(path, dict(notes["settings"]), settings)
            for name in ARRAYS:
                getattr(self, name)[:] = arrays[name]
            self.steps = int(notes["steps"])
            self.history = [Measurement(*values) for values in notes["course"]]


def saved_counts(path: Path) -> list[int]:
    """Return the `counts` that `save` was given, or none if the checkpoint does not have them."""
    with _opened(path) as (notes, _):
        return list(map(int, notes.get("counts", [])))


def saved_settings(path: Path) -> dict[str, str]:
    with _opened(path) as (notes, _):
        return dict(notes["settings"])


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Mapping[str, Floats]]]:
    try:
        with path.open("rb") as file, np.load(file) as saved:
            notes = json.loads(saved["notes"].item())
            refuse_newer_format(int(notes["format"]), FORMAT, path)
            yield notes, saved
    except InputError:
        raise
    except Exception as error:  # damage comes out of zipfile and numpy as a dozen kinds of error
        raise InputError(f"{path}: not a sound checkpoint; remove it to start again") from error

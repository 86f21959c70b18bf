"""Going on with a long run: only with the settings that it began with."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import InputError
from lab.uci.spec import EngineSpec

if TYPE_CHECKING:  # a match has no use for the evaluation and its compiler
    from eval.choice import Model


def refuse_changes(path: Path, before: dict[str, str], now: dict[str, str]) -> None:
    changes = [
        f"{name} was {before.get(name, 'not set')}, is now {now.get(name, 'not set')}"
        for name in before | now
        if before.get(name) != now.get(name)
    ]
    if changes:
        listed = "; ".join(changes[:4])
        raise InputError(f"{path} holds another run ({listed}); choose another --out")


def option_settings(spec: EngineSpec) -> dict[str, str]:
    """Return an engine's options as settings. A file counts by its content, wherever it lies."""
    files = {name: checksum(Path(file).read_bytes()) for name, file in spec.files.items()}
    return {f"option.{name}": value for name, value in (spec.options | files).items()}


def weights_checksum(model: "Model") -> str:
    """Return a checksum of all in an evaluation that bears on play."""
    return checksum(model.body)


def checksum(content: bytes) -> str:
    return f"checksum {hashlib.sha256(content).hexdigest()[:16]}"

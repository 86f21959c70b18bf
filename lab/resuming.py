"""Going on with a long run: only with the settings that it began with."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from core.errors import InputError
from lab.progress import warn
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


def with_former_clock(spec: EngineSpec, had_clock: bool) -> EngineSpec:
    """Let a run go on that Taipan 0.1.0 began, where `tc=inf` did not lift the command's clock."""
    if not (had_clock and spec.limits.lifts_clock):
        return spec
    warn(f"{spec.label} keeps the clock that this run began with, in spite of tc=inf")
    return replace(spec, limits=replace(spec.limits, lifts_clock=False))


def refuse_unless_begun(complaint: str | None, has_begun: bool) -> None:
    """Refuse what a trial search has found, unless that would lock games away in their folder."""
    if complaint and has_begun:
        warn(f"this run goes on as it began, although {complaint}")
    elif complaint:
        raise InputError(complaint)


def option_settings(spec: EngineSpec) -> dict[str, str]:
    """Return an engine's options as settings. A file counts by its content, wherever it lies."""
    files = {name: checksum(Path(file).read_bytes()) for name, file in spec.files.items()}
    return {f"option.{name}": value for name, value in (spec.options | files).items()}


def weights_checksum(model: "Model") -> str:
    """Return a checksum of all in an evaluation that bears on play."""
    return checksum(model.body)


def checksum(content: bytes) -> str:
    return f"checksum {hashlib.sha256(content).hexdigest()[:16]}"

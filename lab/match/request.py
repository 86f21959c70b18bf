"""What the user asks of a match, before any engine is tried or any opening read."""

import json
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from lab.match.openings import NO_OPENINGS
from lab.match.rules import Rules
from lab.resuming import with_former_clock
from lab.stats.sprt import Sprt
from lab.uci.limits import GoLimits, TimeControl
from lab.uci.spec import EngineSpec, parse_engine

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Flags = TypeVar("Flags", bound="DataclassInstance")

DEFAULT_GAMES, DEFAULT_SEED = 100, 1
DEFAULT_LIMITS = GoLimits(TimeControl(5, 0.05))


@dataclass(frozen=True)
class MatchRequest:
    """A field has its default wherever the user has said nothing."""

    engines: tuple[EngineSpec, ...] = ()
    each: str = ""  # words for every engine
    limits: GoLimits = field(default_factory=GoLimits)
    games: int | None = None
    openings: str | None = None
    plies: int | None = None
    seed: int | None = None
    gauntlet: bool = False
    sprt: Sprt | None = None
    rules: Rules = field(default_factory=Rules)

    def engine(self, text: str, had_clock: bool = False) -> EngineSpec:
        spec = with_former_clock(parse_engine(text, self.each), had_clock)
        return spec.with_limits(self.limits, DEFAULT_LIMITS)

    def over(self, saved: "MatchRequest") -> "MatchRequest":
        """Return this request, with the saved one's fields where it says nothing."""
        merged = replace(_over(self, saved), rules=_over(self.rules, saved.rules))
        games = self.games if self.sprt and not saved.sprt else merged.games
        return replace(merged, games=games, limits=self.limits.over(saved.limits))

    def sources(self, engines: list[EngineSpec]) -> dict[str, str]:
        """Return what a match's settings lack for it to go on from its folder alone."""
        is_file = self.openings not in (None, NO_OPENINGS)
        sources = {
            "--games": str(self.games or ""),
            "--each": self.each,
            "--tc": str(self.limits.clock or ""),
            **{f"--{word}": str(limit) for word, limit in self.limits.fixed().items()},
            "--openings": str(Path(self.openings or "").absolute())
            if is_file
            else self.openings or "",
            "--syzygy": self.rules.syzygy.folders if self.rules.syzygy else "",
            "--timeout": f"{self.rules.timeout:g}",
        }
        for place, spec in enumerate(engines, 1):
            sources[f"engine {place} origin"] = spec.origin
            sources[f"engine {place} arguments"] = json.dumps(spec.arguments)
            sources |= {f"engine {place} option.{name}": spec.options[name] for name in spec.files}
        return sources


def _over(given: Flags, saved: Flags) -> Flags:
    silent = type(given)()
    said = {it.name: getattr(given, it.name) for it in fields(given)}
    return replace(saved, **{name: it for name, it in said.items() if it != getattr(silent, name)})

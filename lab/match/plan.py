"""What a match is: who plays whom from where. A game's number alone fixes all of that."""

import hashlib
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import uci_main
from core.errors import InputError
from lab.match.openings import Openings
from lab.match.referee import GameSpec
from lab.match.rules import Rules
from lab.match.schedule import MatchSchedule
from lab.stats.sprt import Model, Sprt
from lab.uci.spec import SELF, EngineSpec

TAIPAN_PACKAGES = ("core", "eval", "engine")
JOINED = "joined after opening"
JOINED_SETTING = re.compile(rf"engine \d+ {JOINED}")
SPRT_SETTINGS = ("--sprt", "--model", "--alpha", "--beta")


@dataclass(frozen=True)
class MatchPlan:
    engines: list[EngineSpec]
    openings: Openings
    seed: int
    rules: Rules
    games: int | None  # for each pairing, even; None leaves it to the SPRT
    gauntlet: bool = False
    sprt: Sprt | None = None
    joined: tuple[int, ...] = ()  # as for a MatchSchedule

    @cached_property
    def schedule(self) -> MatchSchedule:
        return MatchSchedule(len(self.engines), self.gauntlet, self.joined)

    @property
    def pairings(self) -> list[tuple[EngineSpec, EngineSpec]]:
        return [(self.engines[one], self.engines[other]) for one, other in self.schedule.pairings]

    @property
    def total_games(self) -> int | None:
        return self.games * len(self.pairings) if self.games else None

    def game_spec(self, number: int) -> GameSpec:
        first, second, opening = self.schedule.fixture(number)
        white, black = (first, second) if number % 2 else (second, first)
        start = self.openings.pick(opening)
        return GameSpec(self.engines[white], self.engines[black], start, self.rules, number)

    def settings(self) -> dict[str, str]:
        """Return all that must stay the same when a match is resumed, by the names users know.

        Saved folders hold these, so a name or form never changes, and what is off is left out.
        """
        settings = {
            "number of engines": str(len(self.engines)),
            "--openings": self.openings.setting,
            "--plies": "" if self.openings.plies is None else str(self.openings.plies),
            "--seed": str(self.seed),
            "--gauntlet": "on" if self.gauntlet else "",
            **self.rules.settings(),
        }
        if sprt := self.sprt:
            settings["--sprt"] = f"{sprt.elo0:g} {sprt.elo1:g}"
            settings["--model"] = sprt.model.value
            settings |= {"--alpha": f"{sprt.alpha:g}", "--beta": f"{sprt.beta:g}"}
        for place, spec in enumerate(self.engines, 1):
            for name, value in _engine_settings(spec).items():
                settings[f"engine {place} {name}"] = value
        for place, openings in enumerate(self.joined, len(self.engines) - len(self.joined) + 1):
            settings[f"engine {place} {JOINED}"] = str(openings)
        return {name: value for name, value in settings.items() if value}

    def program_checksums(self) -> dict[str, str]:
        return {spec.name: _checksum(_program_files(spec)) for spec in self.engines}


def sprt_of(settings: dict[str, str]) -> Sprt | None:
    """Return the SPRT that a match's saved settings describe, if they have one."""
    if "--sprt" not in settings:
        return None
    try:
        elo0, elo1 = map(float, settings["--sprt"].split())
        rates = float(settings["--alpha"]), float(settings["--beta"])
        return Sprt(elo0, elo1, Model(settings["--model"]), *rates)
    except (ValueError, KeyError) as error:
        raise InputError(f"the SPRT in match.json is damaged: {error}") from error


def joined_of(settings: dict[str, str]) -> tuple[int, ...]:
    """Return after how many openings each engine joined that a match did not begin with."""
    counts = [count for name, count in settings.items() if JOINED_SETTING.fullmatch(name)]
    if not all(map(str.isdecimal, counts)):
        raise InputError(f"match.json is damaged where it says {JOINED!r}")
    return tuple(sorted(map(int, counts)))


def _engine_settings(spec: EngineSpec) -> dict[str, str]:
    settings = {
        "cmd": spec.program,
        "arg": " ".join(spec.arguments),
        "dir": spec.folder,
        "name": spec.name,
        "tc": str(spec.limits.clock or ""),
        "movetime": str(spec.limits.movetime or ""),
        "nodes": str(spec.limits.nodes or ""),
        "depth": str(spec.limits.depth or ""),
    }
    for name, value in spec.options.items():
        if name in spec.files:
            value = f"{Path(value).name}, checksum {_checksum([Path(spec.files[name])])}"
        settings[f"option.{name}"] = value or "<empty>"
    return settings


def _program_files(spec: EngineSpec) -> list[Path]:
    if spec.program != SELF:
        return [Path(spec.command()[0])]
    root = Path(uci_main.__file__).parent
    files = (file for package in TAIPAN_PACKAGES for file in (root / package).rglob("*"))
    return sorted(file for file in files if file.is_file() and "__pycache__" not in file.parts)


def _checksum(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]

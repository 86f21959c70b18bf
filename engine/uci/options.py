"""The UCI options: how each is advertised, and how its value is read."""

import math
import os
from dataclasses import dataclass
from typing import Literal

from core.errors import InputError
from engine.defaults import (
    BOOK_DEPTH,
    ELO,
    HASH_MB,
    MOVE_OVERHEAD_MS,
    SYZYGY_PROBE_DEPTH,
    SYZYGY_PROBE_LIMIT,
)
from engine.search.tunables import FORMER_NAMES, RANGES, RETIRED
from engine.strength import HIGHEST_ELO, LOWEST_ELO
from eval import DEFAULT_EVALUATION, EVALUATIONS

Value = int | str  # a check box's is a bool

EMPTY = "<empty>"


@dataclass(frozen=True)
class Option:
    name: str
    kind: Literal["spin", "check", "combo", "string", "button"]
    default: Value = ""
    low: int = 0
    high: int = 0
    choices: tuple[str, ...] = ()

    def advertisement(self) -> str:
        default = str(self.default).lower() or EMPTY
        details = {
            "button": "",
            "spin": f" default {default} min {self.low} max {self.high}",
            "combo": f" default {default}" + "".join(f" var {choice}" for choice in self.choices),
        }
        return f"option name {self.name} type {self.kind}" + details.get(
            self.kind, f" default {default}"
        )

    def read(self, text: str) -> Value:
        if self.kind == "spin":
            number = whole_number(text)
            if number is not None and self.low <= number <= self.high:
                return number
            raise InputError(f"{text!r} is not a number from {self.low} to {self.high}")
        if self.kind in ("check", "combo"):
            allowed = self.choices or ("true", "false")
            if text.lower() not in allowed:
                raise InputError(f"{text!r} is not one of {', '.join(allowed)}")
            return text.lower() == "true" if self.kind == "check" else text.lower()
        if len(text) > 1 and text[0] == text[-1] == '"':  # as Windows copies a path
            return text[1:-1]
        return "" if text.lower() == EMPTY else text


def whole_number(text: str) -> int | None:
    """Read an integer, also as `50.000000`, which some hosts write. Return None for other text."""
    try:
        number = float(text)
    except ValueError:
        return None
    return round(max(-1e18, min(number, 1e18))) if math.isfinite(number) else None


OPTIONS = [
    Option("Hash", "spin", HASH_MB, 1, 1 << 20),
    Option("Clear Hash", "button"),
    Option("Threads", "spin", 1, 1, 256),
    Option("MultiPV", "spin", 1, 1, 256),
    Option("Move Overhead", "spin", MOVE_OVERHEAD_MS, 0, 10_000),
    Option("Ponder", "check", False),
    Option("UCI_Chess960", "check", False),
    Option("UCI_ShowWDL", "check", False),
    Option("UCI_AnalyseMode", "check", False),
    Option("UCI_LimitStrength", "check", False),
    Option("UCI_Elo", "spin", ELO, LOWEST_ELO, HIGHEST_ELO),
    Option("OwnBook", "check", False),
    Option("BookFile", "string"),
    Option("BookDepth", "spin", BOOK_DEPTH, 0, 255),
    Option("SyzygyPath", "string"),
    Option("SyzygyProbeDepth", "spin", SYZYGY_PROBE_DEPTH, 1, 100),
    Option("SyzygyProbeLimit", "spin", SYZYGY_PROBE_LIMIT, 0, SYZYGY_PROBE_LIMIT),
    Option("Syzygy50MoveRule", "check", True),
    Option("Evaluation", "combo", DEFAULT_EVALUATION, choices=EVALUATIONS),
    Option("EvalFile", "string"),
    Option("Debug Log File", "string"),
]
TUNABLES = [
    Option(name, "spin", it.default, it.low, it.high) for name, it in (RANGES | RETIRED).items()
]


def advertised_options() -> list[Option]:
    in_use = [option for option in TUNABLES if option.name not in RETIRED]
    return OPTIONS + in_use if os.environ.get("TAIPAN_TUNE") == "1" else OPTIONS


def find_option(name: str) -> Option:
    wanted = " ".join(name.lower().split())
    for option in OPTIONS + TUNABLES:
        if option.name.lower() == FORMER_NAMES.get(wanted, wanted):
            return option
    raise InputError(f"there is no option {name!r}")

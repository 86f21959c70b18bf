"""Tries each engine once before any game, so that a mistake is refused at the start."""

import sys
import threading
from collections.abc import Collection, Sequence
from dataclasses import replace

from core.errors import InputError
from lab.jobs.start import physical_cores
from lab.match.rules import Rules
from lab.progress import warn
from lab.resuming import refuse_unless_begun
from lab.stats.terminal import printable
from lab.uci.client import SECONDS_FOR_READYOK, EngineClient, position_command
from lab.uci.process import EngineError
from lab.uci.spec import INPUT_FILE_OPTION, SELF, EngineSpec
from lab.uci.trial import lacking_limit

LONGEST_NAME = 100
SECONDS_OF_SILENCE = 8


def admit(
    specs: Sequence[EngineSpec], rules: Rules, have_played: Collection[str] = ()
) -> list[EngineSpec]:
    """Try each engine, and return the specs with distinct names and the options the rules need."""
    chosen_names = [_clean(spec.name) for spec in specs if spec.name]
    for name in chosen_names:
        if chosen_names.count(name) > 1:
            raise InputError(f"two engines have name={name}")
    for spec in specs:
        spec.command()  # a missing program need not wait for Taipan to compile
    taken = set(chosen_names)
    admitted, complaints = [], {}
    for spec in specs:
        with _start(spec) as engine:
            _try_files(engine, spec)
            options = _options_for(rules, engine, spec)
            name = _clean(spec.name) or _distinct(_clean(engine.name) or "engine", taken)
            if complaint := lacking_limit(engine, spec):
                complaints[name] = complaint
        taken.add(name)
        admitted.append(replace(spec, name=name, options=options))
    refuse_unless_begun("; ".join(complaints.values()), complaints.keys() <= set(have_played))
    return admitted


def games_that_fit(specs: Sequence[EngineSpec], rules: Rules) -> int:
    """Count the games that this machine can play at once with a core for every search thread."""
    threads = [
        int(value)
        for spec in specs
        for name, value in spec.options.items()
        if name.lower() == "threads" and value.isdecimal()
    ]
    cores_per_game = max([1, *threads]) * (2 if rules.ponder else 1)
    return max(physical_cores() // cores_per_game, 1)


def _start(spec: EngineSpec) -> EngineClient:
    why = ", which compiles on its first run" if spec.program == SELF else ""
    message = f"Waiting for {printable(spec.label)}{why}"
    notice = threading.Timer(SECONDS_OF_SILENCE, print, [message], {"file": sys.stderr})
    notice.start()
    try:
        return EngineClient(spec)
    finally:
        notice.cancel()


def _try_files(engine: EngineClient, spec: EngineSpec) -> None:
    """Search once, since Stockfish takes a damaged network in silence and exits only then."""
    if names := ", ".join(filter(INPUT_FILE_OPTION.search, spec.options)):
        try:
            engine.search(position_command(), "depth 1 movetime 100", SECONDS_FOR_READYOK)
        except EngineError as error:
            raise InputError(f"{spec.label} cannot search with this {names}: it {error}") from error


def chess960_options(engine: EngineClient, spec: EngineSpec) -> dict[str, str]:
    if engine.value_of("UCI_Chess960") is None:
        raise InputError(f"{spec.label} cannot play Chess960: it has no option UCI_Chess960")
    return {"UCI_Chess960": "true"}


def _options_for(rules: Rules, engine: EngineClient, spec: EngineSpec) -> dict[str, str]:
    wanted = chess960_options(engine, spec) if rules.chess960 else {}
    if rules.ponder:
        if engine.value_of("Ponder") is None:
            warn(f"{spec.label} has no option Ponder, and will not ponder")
        elif "ponder" not in map(str.lower, spec.options):
            wanted["Ponder"] = "true"
    return spec.options | wanted


def _clean(name: str) -> str:
    return printable(name)[:LONGEST_NAME].strip()


def _distinct(name: str, taken: set[str]) -> str:
    candidates = [name, *(f"{name} #{number}" for number in range(2, len(taken) + 2))]
    return next(candidate for candidate in candidates if candidate not in taken)

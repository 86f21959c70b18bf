"""Trial searches, which find the engines that lack a limit of `go` before they forfeit games.

UCI has no way to ask. So a limit counts as lacking when an engine fails under it twice, and in
between does the same searches well under another. One that fails under all is left to forfeit.
"""

from enum import Enum

import chess

from lab.progress import warn
from lab.uci.client import EngineClient, position_command
from lab.uci.process import EngineError, EngineTimeoutError
from lab.uci.spec import EngineSpec

# Neither is in a book. In the second, the captures alone take thousands of nodes.
QUIET_FEN = "2rq1r1k/1p2bppp/p1n1pn2/3p4/3P4/P1N1PN2/1P2BPPP/2RQ1R1K w - - 0 21"
SHARP_FEN = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w - - 0 21"
SECONDS_FOR_LEAST_SEARCH = 1.5
SECONDS_FOR_REAL_SEARCH = 0.25
LEAST_LIMITS = {"nodes": "nodes 1", "depth": "depth 1", "movetime": "movetime 10"}
CURES = {
    LEAST_LIMITS["depth"]: "--depth N",
    LEAST_LIMITS["movetime"]: "--movetime MS",
    "wtime 300 btime 300": "--tc CLOCK",
}


class Fault(Enum):
    NO_STOP = "ignores the limit in"
    NO_MOVE = "gives no move for"
    CRASH = "crashes on"


def lacking_limit(engine: EngineClient, spec: EngineSpec) -> str | None:
    """Say what would make the engine forfeit under its limits, and the cure, if anything would.

    A limit that it ignores, where another one ends the search, only gets a warning.
    The trial may leave `engine` closed.
    """
    limits = {} if engine.is_taipan else spec.limits.fixed()
    ignored = 0
    for word, value in limits.items():
        least, real = LEAST_LIMITS[word], f"{word} {value}"
        fault = _try(engine, least, real) if engine.running else _try_afresh(spec, least, real)
        if fault in (None, Fault.CRASH):
            continue
        others = (other for other in CURES if other != least)
        cure = next((CURES[other] for other in others if not _try_afresh(spec, other, other)), None)
        if fault and cure and _try_afresh(spec, least, real) == fault:
            ignored += 1
            complaint = f"{spec.label} {fault.value} `go {real}`"
            if fault == Fault.NO_MOVE:
                return f"{complaint}: raise that limit, or use {cure} instead"
            if ignored == len(limits) and not spec.limits.clock:
                return f"{complaint}: use {cure} instead"
            warn(f"{complaint}, so only its other limits count")
    return None


def _try_afresh(spec: EngineSpec, least: str, real: str) -> Fault | None:
    with EngineClient(spec) as engine:
        return _try(engine, least, real)


def _try(engine: EngineClient, least: str, real: str) -> Fault | None:
    """Search under the least limit of a kind, and then under the real one."""
    if_late: Fault | None = Fault.NO_STOP
    try:
        engine.search(position_command(QUIET_FEN), least, SECONDS_FOR_LEAST_SEARCH)
        if_late = None  # the real limit may well need longer
        search = engine.search(position_command(SHARP_FEN), real, SECONDS_FOR_REAL_SEARCH)
    except EngineError as error:
        return if_late if isinstance(error, EngineTimeoutError) else Fault.CRASH
    legal_moves = map(chess.Move.uci, chess.Board(SHARP_FEN).legal_moves)
    return None if search.move.lower() in legal_moves else Fault.NO_MOVE

"""A thin UCI client, for every command that drives an engine."""

import difflib
import re
import time
from collections.abc import Mapping, Sequence
from typing import Self

import chess

from core.errors import InputError
from lab.uci.options import AdvertisedOption, parse_options
from lab.uci.process import EngineError, EngineProcess, EngineTimeoutError, NotUciError
from lab.uci.search import SearchResult
from lab.uci.spec import EngineSpec

SECONDS_FOR_UCIOK = 30.0
SECONDS_FOR_READYOK = 60.0
SECONDS_TO_STOP = 10.0
SECONDS_TO_COMPILE = 900.0
ID_NAME = re.compile(r"^\s*id\s+name\s+(.*\S)", re.MULTILINE)
COMPLAINT = re.compile(r"^info string error\b:?\s*(.*\S)", re.MULTILINE | re.IGNORECASE)
# These tell the engine what its host does, so they are off unless the host says otherwise.
HOST_OPTIONS = ("ponder", "uci_chess960")


def fen_for_engine(board: chess.Board) -> str:
    """Write a FEN, in Chess960 with file letters for the castling rights (Shredder-FEN).

    That is what other hosts send, and many engines take `KQkq` for the rooks in the corners.
    """
    return board.fen(shredder=board.chess960, en_passant="fen")


def position_command(fen: str | None = None, moves: Sequence[str] = ()) -> str:
    start = f"position fen {fen}" if fen else "position startpos"
    return f"{start} moves {' '.join(moves)}" if moves else start


class EngineClient:
    """A client starts an engine, sets its options, and waits for it to compile if it is Taipan.

    Starting and `configure` raise InputError. The other methods raise EngineError, after which
    the process is gone and `running` is false.
    """

    def __init__(self, spec: EngineSpec, log: bool = False) -> None:
        self._label = spec.label
        self._values: dict[str, str] = {}
        self._search_began = 0.0
        try:
            self._process = EngineProcess(spec.command(), spec.working_folder(), log)
        except OSError as error:
            raise InputError(f"engine {spec.label} cannot be run: {error.strerror}") from error
        try:
            handshake = self._handshake()
            self.name = found[1] if (found := ID_NAME.search(handshake)) else spec.label
            self.options = parse_options(handshake)
            if self.is_taipan:  # which answers a search with no clock only once it is compiled
                self.search(position_command(), "depth 1", SECONDS_TO_COMPILE)
            given = {name.lower() for name in spec.options}
            left_on = [name for name in HOST_OPTIONS if self.is_on(name) and name not in given]
            self.configure(dict.fromkeys(left_on, "false") | spec.options)
        except EngineError as error:
            raise InputError(f"engine {spec.label} did not start: it {error}") from error
        except BaseException:
            self._process.kill()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def is_taipan(self) -> bool:
        return self.name.startswith("Taipan")

    @property
    def running(self) -> bool:
        return self._process.running

    def value_of(self, name: str) -> str | None:
        """Return an option's present value, or None if the engine has no such option."""
        option = self.options.get(name.lower())
        return self._values.get(option.name, option.default) if option else None

    def is_on(self, name: str) -> bool:
        return (self.value_of(name) or "").lower() == "true"

    def configure(self, options: Mapping[str, str]) -> None:
        """Check and set options. Values that are already set cost nothing."""
        commands = []
        for name, typed in options.items():
            option = self._option(name)
            try:
                value = option.checked(typed)
            except ValueError as allowed:
                message = f"{self._label}: option {option.name} must be {allowed}, not {typed!r}"
                raise InputError(message) from None
            if self._values.get(option.name) != value:
                self._values[option.name] = value
                commands += option.commands(value)
        if not commands:
            return
        try:
            answer = self._synchronise(*commands)
        except EngineError as error:
            raise InputError(f"{self._label} {error} when given its options") from error
        if complaint := COMPLAINT.search(answer):
            raise InputError(f"{self._label} refused an option: {complaint[1]}")

    def new_game(self) -> None:
        self._synchronise("ucinewgame")

    def search(self, position: str, limits: str, timeout: float) -> SearchResult:
        """Search `position_command(...)` within `limits`, the words that follow `go`."""
        self.go(position, limits)
        return self.wait(timeout)

    def go(self, position: str, limits: str) -> None:
        self._process.discard_replies()
        self._search_began = time.perf_counter()
        self._process.send(position, f"go {limits}")

    def ponderhit(self) -> None:
        self._search_began = time.perf_counter()
        self._process.send("ponderhit")

    def stop(self) -> SearchResult:
        self._process.send("stop")
        return self.wait(SECONDS_TO_STOP)

    def wait(self, timeout: float) -> SearchResult:
        reply = self._process.expect("bestmove", timeout)
        return SearchResult.parse(reply.text, max(reply.arrived - self._search_began, 0.0))

    def search_so_far(self) -> tuple[float, str]:
        """Return the seconds and the output of the search under way. Any thread may ask."""
        return time.perf_counter() - self._search_began, self._process.output_so_far()

    def take_log(self) -> str:
        return self._process.take_log()

    def close(self) -> None:
        self._process.quit()

    def _handshake(self) -> str:
        self._process.send("uci")
        try:
            return self._process.expect("uciok", SECONDS_FOR_UCIOK).text
        except (EngineTimeoutError, NotUciError) as error:
            cure = "if it speaks UCI only on request, as GNU Chess does, add arg=--uci"
            raise EngineError(f"{error}; {cure}") from error

    def _synchronise(self, *commands: str) -> str:
        self._process.discard_replies()
        self._process.send(*commands, "isready")
        return self._process.expect("readyok", SECONDS_FOR_READYOK).text

    def _option(self, name: str) -> AdvertisedOption:
        if option := self.options.get(name.lower()):
            return option
        if self.is_taipan:  # its tunables are not advertised; it complains of a wrong name itself
            return AdvertisedOption(name, "string")
        similar = difflib.get_close_matches(name.lower(), self.options, n=1)
        hint = f"; did you mean {self.options[similar[0]].name}?" if similar else ""
        raise InputError(f"{self._label} has no option {name}{hint}")

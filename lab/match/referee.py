"""Plays one game between two engines, and trusts neither."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import chess

from lab.jobs.workspace import Workspace
from lab.match.clock import Clock
from lab.match.openings import Opening
from lab.match.rules import (
    Outcome,
    Rules,
    adjudicate,
    outcome_by_tables,
    outcome_by_the_laws,
    outcome_on_time,
    side_name,
)
from lab.uci.client import EngineClient, fen_for_engine, position_command
from lab.uci.pool import borrow_engine
from lab.uci.process import EngineError, EngineFloodError, EngineTimeoutError
from lab.uci.search import SearchResult, UciScore
from lab.uci.spec import EngineSpec

SECONDS_OF_GRACE = 1.0  # a move this late loses too, but spares the engine a restart


@dataclass(frozen=True)
class GameSpec:
    """A worker plays a game from this. The two engines differ in name, and each has limits."""

    white: EngineSpec
    black: EngineSpec
    opening: Opening
    rules: Rules = field(default_factory=Rules)
    number: int = 1


class PlayedMove(NamedTuple):
    san: str
    uci: str
    seconds: float | None = None  # None for a move of the opening
    score: UciScore | None = None
    depth: int = 0
    nodes: int = 0


@dataclass(frozen=True)
class PlayedGame:
    moves: list[PlayedMove]
    outcome: Outcome
    logs: tuple[str, str]  # White's and Black's


def play_game(
    workspace: Workspace,
    game_spec: GameSpec,
    on_start: Callable[["Referee"], object] = lambda referee: None,
) -> PlayedGame:
    """Play one game with this worker's engines."""
    with (
        borrow_engine(workspace, game_spec.white, game_spec.rules.log) as white,
        borrow_engine(workspace, game_spec.black, game_spec.rules.log) as black,
    ):
        referee = Referee(game_spec, white, black)
        on_start(referee)
        outcome = referee.play()
        return PlayedGame(referee.moves, outcome, (white.take_log(), black.take_log()))


@dataclass
class Seat:
    color: chess.Color
    engine: EngineClient
    clock: Clock
    ponders_on: str | None = None  # the move that it expects
    is_thinking: bool = False  # on its own clock
    last_output: str = ""  # of the search for its last move


class Referee:
    def __init__(self, game_spec: GameSpec, white: EngineClient, black: EngineClient) -> None:
        self.moves: list[PlayedMove] = []
        self._rules = rules = game_spec.rules
        self.seats = {
            chess.WHITE: Seat(chess.WHITE, white, Clock(game_spec.white.limits, rules.margin)),
            chess.BLACK: Seat(chess.BLACK, black, Clock(game_spec.black.limits, rules.margin)),
        }
        fen = game_spec.opening.fen
        self._board = chess.Board(fen, chess960=rules.chess960)
        is_startpos = fen == chess.STARTING_FEN and not rules.chess960
        self._fen = None if is_startpos else fen_for_engine(self._board)
        self._uci_moves = list(game_spec.opening.moves)
        self._scores: list[UciScore | None] = []
        for uci in game_spec.opening.moves:
            self.moves.append(PlayedMove(self._board.san_and_push(self._board.parse_uci(uci)), uci))

    def play(self) -> Outcome:
        outcome = self._start_engines() or self._known_outcome()
        while not outcome:
            outcome = self._take_turn(self.seats[self._board.turn])
        for seat in self.seats.values():
            if seat.ponders_on:
                with suppress(EngineError):  # the game is over; a failed engine is replaced
                    seat.engine.stop()
        return outcome

    def _known_outcome(self) -> Outcome | None:
        return outcome_by_the_laws(self._board) or outcome_by_tables(self._board, self._rules)

    def _start_engines(self) -> Outcome | None:
        for seat in self.seats.values():
            try:
                seat.engine.new_game()
            except EngineError as error:
                return _abandoned(seat.color, error)
        return None

    def _take_turn(self, seat: Seat) -> Outcome | None:
        board, allowance = self._board, seat.clock.allowance()
        timed = allowance < math.inf
        try:
            self._start_search(seat)
            seat.is_thinking = True
            search = seat.engine.wait(
                allowance + SECONDS_OF_GRACE if timed else self._rules.timeout
            )
        except EngineError as error:
            if timed and isinstance(error, EngineTimeoutError):
                return outcome_on_time(board, seat.color, f"it {error}")
            return _abandoned(seat.color, error)
        seat.last_output, seat.is_thinking = search.output, False
        if search.seconds > allowance:
            late = math.ceil(1000 * (search.seconds - allowance))
            return outcome_on_time(board, seat.color, f"{late} ms late")
        move = self._legal_move(search.move)
        if not move:
            seat.engine.close()  # its board is not ours, so the next game gets a fresh process
            reason = f"{side_name(seat.color)} makes an illegal move: {search.move[:20] or 'none'}"
            return Outcome(not seat.color, "illegal move", "illegal move", reason)
        seat.clock.spend(search.seconds)
        self._push(move, search)
        outcome = self._known_outcome() or adjudicate(board, self._scores, self._rules)
        if not outcome and search.ponder and self._rules.ponder:
            self._start_pondering(seat, search.ponder)
        return outcome

    def _start_search(self, seat: Seat) -> None:
        expected, seat.ponders_on = seat.ponders_on, None
        if expected and expected == self._uci_moves[-1]:
            seat.engine.ponderhit()
            return
        if expected:
            seat.engine.stop()
        seat.engine.go(position_command(self._fen, self._uci_moves), self._go_words(seat))

    def _start_pondering(self, seat: Seat, guess: str) -> None:
        move = self._legal_move(guess)
        if not move or not seat.engine.is_on("Ponder"):
            return
        self._board.push(move)
        ends_game = outcome_by_the_laws(self._board)
        self._board.pop()
        if not ends_game:
            seat.ponders_on = self._board.uci(move)
            position = position_command(self._fen, [*self._uci_moves, seat.ponders_on])
            seat.engine.go(position, f"ponder {self._go_words(seat)}")

    def _go_words(self, seat: Seat) -> str:
        return seat.clock.go_words(seat.color, self.seats[not seat.color].clock)

    def _legal_move(self, uci: str) -> chess.Move | None:
        try:
            return self._board.parse_uci(uci.lower()) or None  # a null move parses, and is false
        except ValueError:
            return None

    def _push(self, move: chess.Move, search: SearchResult) -> None:
        uci, san = self._board.uci(move), self._board.san_and_push(move)
        self._uci_moves.append(uci)
        self._scores.append(search.score)
        self.moves.append(
            PlayedMove(san, uci, search.seconds, search.score, search.depth, search.nodes)
        )


def _abandoned(loser: chess.Color, error: EngineError) -> Outcome:
    endings = {EngineTimeoutError: "hang", EngineFloodError: "flood"}
    ending = endings.get(type(error), "crash")
    return Outcome(not loser, "abandoned", ending, f"{side_name(loser)} {error}")

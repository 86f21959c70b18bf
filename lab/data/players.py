"""Who plays the games and scores their positions: Taipan in this process, or any UCI engine."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import chess

from core.convert import from_chess_move
from core.errors import InputError
from core.legality import is_legal
from core.moves import Move
from engine.deepening import NO_NODE_LIMIT, deepen, set_root
from engine.engine import Engine
from engine.search.scores import EXACT, MATE, MAX_DEPTH
from engine.search.static_eval import unscaled_score
from eval.choice import Model
from lab.data.game import CompiledGame
from lab.data.notation import fen_of, uci_of
from lab.jobs.workspace import Workspace
from lab.uci import client
from lab.uci.limits import GoLimits
from lab.uci.pool import borrow_engine
from lab.uci.process import EngineError
from lab.uci.search import ScoredPv, SearchResult
from lab.uci.spec import EngineSpec

HASH_MB = 2  # enough for short searches, and it stays in the processor's cache


class Choice(NamedTuple):
    move: Move
    score: int | None  # for the mover; a mate is near ±MATE


class Player(Protocol):
    def forget(self) -> None:
        """Make what follows independent of all earlier searches."""

    def choose(self, game: CompiledGame) -> Choice: ...


@dataclass(frozen=True)
class PlayerSpec:
    """A worker sets up its player from this."""

    source: Model | EngineSpec
    limits: GoLimits
    timeout: float
    skip: int = 0  # plies that Taipan plays between the engine's searches
    chess960: bool = False

    @contextlib.contextmanager
    def player(self, workspace: Workspace) -> Iterator[Player]:
        source = self.source
        if isinstance(source, Model):
            with workspace.borrow(self, lambda: OwnPlayer(source, self.limits)) as player:
                yield player
            return
        try:
            with borrow_engine(workspace, source) as engine:
                yield UciPlayer(engine, self)
        except EngineError as error:
            raise InputError(f"engine {source.label} {error}") from error


class OwnPlayer:
    """This player calls the search directly, without the threads and reports of `Engine.search`."""

    running = True

    def __init__(self, model: Model, limits: GoLimits) -> None:
        self._engine = Engine(hash_mb=HASH_MB)
        self._engine.set_evaluation(model)
        self._engine.wait_until_compiled()
        self._depth = min(limits.depth or MAX_DEPTH, MAX_DEPTH)
        self._node_limit = min(limits.nodes or NO_NODE_LIMIT, NO_NODE_LIMIT)
        self.nodes = 0

    def forget(self) -> None:
        self._engine.new_game()

    def choose(self, game: CompiledGame) -> Choice:
        worker, moves = self._engine.ready_workers()[0], game.legal_moves()
        set_root(worker, game.pos, game.earlier_keys)
        worker.node_limit = self._node_limit
        best = None
        for (line,) in deepen(worker, dict.fromkeys(moves, 0), self._depth):
            if line.bound == EXACT:
                best = line
        self.nodes += worker.nodes
        if best is None:
            return Choice(moves[0], None)
        return Choice(best.moves[0], unscaled_score(worker, best.score))

    def close(self) -> None:
        self.running = False


class UciPlayer:
    def __init__(self, engine: client.EngineClient, spec: PlayerSpec) -> None:
        self._engine, self._go_words, self._timeout = engine, spec.limits.go_words(), spec.timeout
        self._chess960 = spec.chess960

    def forget(self) -> None:
        self._engine.new_game()

    def choose(self, game: CompiledGame) -> Choice:
        return _choice(game, self._search(game))

    def analyse(self, game: CompiledGame) -> tuple[Choice, list[ScoredPv]]:
        search = self._search(game)
        return _choice(game, search), search.lines()

    def _search(self, game: CompiledGame) -> SearchResult:
        # Replaying the whole game for each move would slow a shallow search by a third.
        fen = fen_of(game.anchor, game.ply - len(game.recent_moves))
        if self._chess960 and game.anchor.castling_rooks:
            fen = client.fen_for_engine(chess.Board(fen, chess960=True))
        moves = [uci_of(move, self._chess960) for move in game.recent_moves]
        position = client.position_command(fen, moves)
        return self._engine.search(position, self._go_words, self._timeout)


def checked_move(game: CompiledGame, uci: str) -> Move:
    move = from_chess_move(game.pos, parsed_move(uci))
    if not is_legal(game.pos, move):
        raise EngineError(f"made the illegal move {uci[:20]!r} in {fen_of(game.pos, game.ply)}")
    return move


def _choice(game: CompiledGame, search: SearchResult) -> Choice:
    move = checked_move(game, search.move)
    if search.score is None or search.score.mate is None:
        return Choice(move, search.score.centipawns if search.score else None)
    return Choice(move, MATE if search.score.mate > 0 else -MATE)


@functools.cache
def parsed_move(uci: str) -> chess.Move:
    try:
        return chess.Move.from_uci(uci.lower())
    except ValueError:
        return chess.Move.null()

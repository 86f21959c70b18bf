"""Very quick play, to carry a game on between the positions that a teacher labels."""

from core.bitboards import WHITE
from core.movegen import generate_moves
from core.moves import Move
from engine.deepening import set_root
from engine.engine import Engine
from engine.search.alphabeta import search_root
from engine.search.scores import INFINITE
from eval import CLASSICAL
from lab.data.game import CompiledGame

CLEAR_LEAD = 120


class Sparring:
    running = True

    def __init__(self) -> None:
        self._engine = Engine(hash_mb=1, evaluation=CLASSICAL)
        self._engine.wait_until_compiled()
        self.forget()

    def forget(self) -> None:
        self._engine.new_game()
        (self._worker,) = self._engine.ready_workers()

    def move(self, game: CompiledGame, whites_lead: int) -> Move:
        """Choose a move. The side that leads looks less far, since even positions teach most."""
        lead = whites_lead if game.pos.side == WHITE else -whites_lead
        worker, depth = self._worker, 1 if lead > CLEAR_LEAD else 3 if lead < -CLEAR_LEAD else 2
        set_root(worker, game.pos, game.earlier_keys)
        generate_moves(game.pos, worker.root.moves)
        search_root(worker, depth, -INFINITE, INFINITE)
        return worker.stack[0].pv[0]

    def close(self) -> None:
        self.running = False

"""The commands that use the engine. They all run on one thread, in the order they came."""

import chess

from core.convert import position_of, to_chess_move
from core.errors import InputError
from core.perft import MAX_PERFT_DEPTH, leaves_by_move
from engine.bench import BENCH_DEPTH, bench
from engine.compile_wait import wait_for_compile
from engine.engine import Engine
from engine.kernel import KERNEL
from engine.reports import Report
from engine.signals import Signals
from engine.uci.dialogue import Dialogue
from engine.uci.game import HostGame
from engine.uci.go import Go
from engine.uci.info import bestmove_line, info_lines
from engine.uci.options import whole_number
from engine.uci.settings import Settings
from eval.breakdown import break_down
from eval.scorer import Scorer


class Commands:
    """Each long command returns its last line, which the caller sends once the task is over."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue
        self._engine = Engine()
        self._settings = Settings(self._engine, dialogue)
        self._game = HostGame()
        self._is_debugging = False

    def prepare(self) -> None:
        if KERNEL.is_loaded:
            self._engine.prepare()

    def debug(self, arguments: str) -> None:
        self._is_debugging = "off" not in arguments.lower().split()

    def setoption(self, arguments: str) -> None:
        self._settings.set(arguments)

    def ucinewgame(self, arguments: str) -> None:
        self._engine.new_game()

    def position(self, arguments: str) -> None:
        self._game.set(arguments.split(), self._settings.is_on("UCI_Chess960"))

    def d(self, arguments: str) -> None:
        board = self._board()
        ranks = [f"{8 - index}  {row}" for index, row in enumerate(str(board).splitlines())]
        self._dialogue.send(*ranks, "   a b c d e f g h", f"Fen: {board.fen()}")

    def go(self, go: Go, signals: Signals) -> str:
        for problem in go.problems:
            self._dialogue.error(problem)
        if "perft" in go.numbers:
            return self._perft(go.numbers["perft"], signals)
        try:
            board = self._board()
        except InputError as error:
            self._dialogue.error(str(error))
            signals.hold_move(go.limits(chess.WHITE))
            return bestmove_line(Report())
        limits = go.limits(board.turn)
        if self._is_debugging:
            self._dialogue.note(f"searching {board.fen()} with {limits}")
        use_book = not self._settings.is_on("UCI_AnalyseMode")
        return bestmove_line(
            self._engine.search(board, limits, self._tell, signals, use_book=use_book)
        )

    def bench(self, arguments: str, signals: Signals) -> str:
        if not self._is_compiled_in_time(signals):
            return ""
        for line in bench(whole_number(arguments) or BENCH_DEPTH, signals=signals):
            if line.endswith("nps"):
                return line
            self._dialogue.send(line)
        return ""

    def eval(self, arguments: str, signals: Signals) -> str:
        board = self._board()
        if not self._is_compiled_in_time(signals):
            return ""
        *rows, total = break_down(Scorer(self._engine.model), board).lines()
        self._dialogue.send(*rows)
        return total

    def _perft(self, depth: int, signals: Signals) -> str:
        board = self._board()
        if not 0 <= depth <= MAX_PERFT_DEPTH:
            raise InputError(f"the depth of a perft must be from 0 to {MAX_PERFT_DEPTH}")
        if depth == 0:
            return "Nodes searched: 1"
        if not self._is_compiled_in_time(signals):
            return ""
        total = 0
        for move, leaves in leaves_by_move(position_of(board), depth, lambda: signals.is_stopped):
            self._dialogue.send(f"{to_chess_move(move, board.chess960)}: {leaves}")
            total += leaves
        return (
            "info string perft was stopped" if signals.is_stopped else f"\nNodes searched: {total}"
        )

    def _is_compiled_in_time(self, signals: Signals) -> bool:
        """Wait for the compiled code, and tell whether it came before a `stop`."""
        wait_for_compile(lambda: signals.is_stopped, self._dialogue.note)
        if KERNEL.error:
            raise InputError(str(KERNEL.error))
        return KERNEL.is_loaded

    def _board(self) -> chess.Board:
        return self._game.board(self._settings.is_on("UCI_Chess960"))

    def _tell(self, report: Report) -> None:
        if report.note:
            self._dialogue.note(report.note)
        self._dialogue.send(*info_lines(report, self._settings.is_on("UCI_ShowWDL")))

"""How a game is played and how it may end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import chess

from lab.match.syzygy import SyzygyRule
from lab.uci.search import UciScore

MATE_IN_CENTIPAWNS = 1_000_000
FIFTY_MOVES = 100  # in plies; importing it from `core` would load the compiler


class ResignRule(NamedTuple):
    """By resign adjudication, an engine loses once its own score has long been this bad."""

    centipawns: int = 600
    moves: int = 3


class DrawRule(NamedTuple):
    """By draw adjudication, a game ends once both engines' scores have long been this near 0."""

    centipawns: int = 20
    moves: int = 8
    after_move: int = 34


@dataclass(frozen=True)
class Rules:
    chess960: bool = False
    ponder: bool = False
    resign: ResignRule | None = None
    draw: DrawRule | None = None
    margin: int | None = None  # ms that a move may be late; None leaves it to the clock
    timeout: float = 60.0  # seconds for a move that has no time limit
    log: bool = False
    syzygy: SyzygyRule | None = None

    def settings(self) -> dict[str, str]:
        """Return the rules that bear on results, as a run folder saves them. Empty means off."""
        return {
            "--chess960": "on" if self.chess960 else "",
            "--ponder": "on" if self.ponder else "",
            "--resign": " ".join(map(str, self.resign or ())),
            "--draw": " ".join(map(str, self.draw or ())),
            "--syzygy": f"{self.syzygy.pieces} pieces" if self.syzygy else "",
            "--margin": "" if self.margin is None else str(self.margin),
        }


class Outcome(NamedTuple):
    winner: chess.Color | None
    termination: str  # the PGN tag's value
    ending: str  # the same, finer
    reason: str  # a sentence

    @property
    def result(self) -> str:
        return "1/2-1/2" if self.winner is None else "1-0" if self.winner else "0-1"


def side_name(color: chess.Color) -> str:
    return "White" if color else "Black"


def outcome_by_the_laws(board: chess.Board) -> Outcome | None:
    """Return how the laws of chess end the game here, if they do. Draws are claimed at once."""
    if not any(board.generate_legal_moves()):
        if board.is_check():
            winner = not board.turn
            return Outcome(winner, "normal", "checkmate", f"{side_name(winner)} mates")
        return Outcome(None, "normal", "stalemate", "Draw by stalemate")
    if board.is_insufficient_material():
        return Outcome(None, "normal", "insufficient material", "Draw by insufficient material")
    if board.halfmove_clock >= FIFTY_MOVES:
        return Outcome(None, "normal", "fifty moves", "Draw by fifty moves rule")
    if board.halfmove_clock >= 8 and board.is_repetition(3):
        return Outcome(None, "normal", "repetition", "Draw by 3-fold repetition")
    return None


def outcome_on_time(board: chess.Board, loser: chess.Color, detail: str) -> Outcome:
    if board.has_insufficient_material(not loser):
        reason = f"Draw: {side_name(loser)} is out of time but cannot be mated ({detail})"
        return Outcome(None, "time forfeit", "time forfeit", reason)
    reason = f"{side_name(loser)} loses on time ({detail})"
    return Outcome(not loser, "time forfeit", "time forfeit", reason)


def outcome_by_tables(board: chess.Board, rules: Rules) -> Outcome | None:
    if not rules.syzygy or (result := rules.syzygy.result(board)) is None:
        return None
    if not result:
        return Outcome(None, "adjudication", "tablebase draw", "Draw by adjudication: SyzygyTB")
    winner = board.turn == (result > 0)
    reason = f"{side_name(winner)} wins by adjudication: SyzygyTB"
    return Outcome(winner, "adjudication", "tablebase win", reason)


def adjudicate(
    board: chess.Board, scores: Sequence[UciScore | None], rules: Rules
) -> Outcome | None:
    """Apply the resign and draw rules. `scores` has one entry a ply, from its mover's side."""
    if rule := rules.resign:
        own = _centipawns(scores[: -2 * rule.moves : -2])
        if len(own) == rule.moves and max(own) <= -rule.centipawns:
            reason = f"{side_name(board.turn)} wins by adjudication"
            return Outcome(board.turn, "adjudication", "adjudicated win", reason)
    if rules.draw and board.fullmove_number > rules.draw.after_move:
        # As in fastchess, the count starts afresh with each capture or pawn move.
        plies = 2 * rules.draw.moves
        both = _centipawns(scores[-min(plies, board.halfmove_clock + 1) :])
        if len(both) == plies and max(map(abs, both)) <= rules.draw.centipawns:
            return Outcome(None, "adjudication", "adjudicated draw", "Draw by adjudication")
    return None


def _centipawns(scores: Sequence[UciScore | None]) -> list[int]:
    """Return the scores that are known, with a mate as a very large one."""
    return [
        score.centipawns
        if score.centipawns is not None
        else (MATE_IN_CENTIPAWNS if (score.mate or 0) > 0 else -MATE_IN_CENTIPAWNS)
        for score in scores
        if score
    ]

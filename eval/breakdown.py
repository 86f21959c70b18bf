"""The evaluation from Python: a position's score, and the share of each term in it."""

from dataclasses import dataclass

import chess

from core.bitboards import BLACK, WHITE
from core.convert import position_of
from core.jit.records import zero
from eval.evaluate import evaluate_and_record, game_phase
from eval.evaluator import FULL_SCALE, OPENING_PHASE, Evaluator, pair
from eval.parameter_file import Parameters
from eval.tables import prepare_piece_values
from eval.terms import TABLE_GROUPS


@dataclass(frozen=True)
class Share:
    middlegame: int
    endgame: int
    blended: float


@dataclass(frozen=True)
class Breakdown:
    """In centipawns, from White's side."""

    total: int
    phase: int
    scale: float  # below 1 in an ending that is hard to win
    terms: dict[str, Share]

    def lines(self) -> list[str]:
        rows = [
            f"{key:<28}{share.middlegame:>11}{share.endgame:>9}{share.blended:>9.1f}"
            for key, share in self.terms.items()
        ]
        return [
            f"{'Term':<28}{'Middlegame':>11}{'Endgame':>9}{'Blended':>9}",
            *rows,
            f"Phase: {self.phase} of {OPENING_PHASE}, where 0 is a pawn ending",
            *(
                [f"Scale: {self.scale:.2f}, as this ending is hard to win"]
                if self.scale < 1
                else []
            ),
            f"Total: {self.total:+} centipawns, from White's side",
        ]


def set_weights(evaluator: Evaluator, parameters: Parameters) -> None:
    for index, both in enumerate(zip(parameters.middlegame, parameters.endgame, strict=True)):
        evaluator.weights[index] = pair(*both)
    prepare_piece_values(evaluator)
    evaluator.has_positional_terms = not set(parameters.groups) <= set(TABLE_GROUPS)
    evaluator.knows_endings = "endings" in parameters.groups
    zero(evaluator.pawn_cache)


class Evaluation:
    """The compiled evaluation with one set of weights. The kernel must be loaded."""

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.evaluator = Evaluator()
        set_weights(self.evaluator, parameters)

    def score(self, board: chess.Board) -> int:
        """In centipawns, from White's side."""
        return evaluate_and_record(self.evaluator, position_of(board))

    def breakdown(self, board: chess.Board) -> Breakdown:
        total, phase = self.score(board), game_phase(position_of(board))
        counts, shares = self.evaluator.coefficients, {}
        for term in self.parameters.terms:
            middlegame = sum(counts[i] * self.parameters.middlegame[i] for i in term.indices)
            endgame = sum(counts[i] * self.parameters.endgame[i] for i in term.indices)
            blended = (middlegame * phase + endgame * (OPENING_PHASE - phase)) / OPENING_PHASE
            shares[term.key] = Share(middlegame, endgame, round(blended, 2))
        ahead = WHITE if sum(share.blended for share in shares.values()) >= 0 else BLACK
        return Breakdown(total, phase, self.evaluator.scales[ahead] / FULL_SCALE, shares)

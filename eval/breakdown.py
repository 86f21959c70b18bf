"""The share of each term in a position's score."""

from dataclasses import dataclass

import chess

from core.bitboards import BLACK, WHITE
from core.convert import position_of
from eval.evaluate import evaluate_and_record, game_phase
from eval.evaluator import FULL_SCALE, OPENING_PHASE
from eval.scorer import Scorer


@dataclass(frozen=True)
class Share:
    middlegame: int
    endgame: int
    blended: float


@dataclass(frozen=True)
class Breakdown:
    """A score and its terms, in centipawns from White's side."""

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


def break_down(scorer: Scorer, board: chess.Board) -> Breakdown:
    """Split a score by term. A network gets the terms of `classical`, and one for the rest."""
    total, pos = scorer.score(board), position_of(board)
    beyond_terms, phase = total - evaluate_and_record(scorer.evaluator, pos), game_phase(pos)
    counts, shares = scorer.evaluator.coefficients, {}
    for term in scorer.parameters.terms:
        middlegame = sum(counts[i] * scorer.parameters.middlegame[i] for i in term.indices)
        endgame = sum(counts[i] * scorer.parameters.endgame[i] for i in term.indices)
        blended = (middlegame * phase + endgame * (OPENING_PHASE - phase)) / OPENING_PHASE
        shares[term.key] = Share(middlegame, endgame, round(blended, 2))
    ahead = WHITE if sum(share.blended for share in shares.values()) >= 0 else BLACK
    if scorer.network is not None:
        shares["network.beyond_the_terms"] = Share(beyond_terms, beyond_terms, beyond_terms)
    return Breakdown(total, phase, scorer.evaluator.scales[ahead] / FULL_SCALE, shares)

"""The evaluation from Python: a position's score, and the share of each term in it."""

from dataclasses import dataclass

import chess

from core.bitboards import BLACK, WHITE
from core.convert import position_of
from core.jit.records import zero
from eval.choice import Model, parameters_beside
from eval.endings import is_textbook_ending
from eval.evaluate import evaluate_and_record, game_phase
from eval.evaluator import FULL_SCALE, OPENING_PHASE, Evaluator, pair
from eval.network.file import Network
from eval.network.inference import Views, network_score, set_views
from eval.network.weights import weights_of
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
    """The compiled evaluation, with parameters or a network. The kernel must be loaded."""

    def __init__(self, model: Model) -> None:
        self.parameters = parameters_beside(model)
        self.evaluator = Evaluator()
        set_weights(self.evaluator, self.parameters)
        self._network = weights_of(model) if isinstance(model, Network) else None
        self._views = Views()

    def score(self, board: chess.Board) -> int:
        """In centipawns, from White's side."""
        pos = position_of(board)
        if self._network is None or is_textbook_ending(pos):
            return evaluate_and_record(self.evaluator, pos)
        set_views(self._network, pos, self._views)
        score = network_score(self._network, pos, self._views)
        return score if pos.side == WHITE else -score

    def breakdown(self, board: chess.Board) -> Breakdown:
        """A network has no terms. It gets those of `classical`, and one for how it differs."""
        total, pos = self.score(board), position_of(board)
        beyond_terms, phase = total - evaluate_and_record(self.evaluator, pos), game_phase(pos)
        counts, shares = self.evaluator.coefficients, {}
        for term in self.parameters.terms:
            middlegame = sum(counts[i] * self.parameters.middlegame[i] for i in term.indices)
            endgame = sum(counts[i] * self.parameters.endgame[i] for i in term.indices)
            blended = (middlegame * phase + endgame * (OPENING_PHASE - phase)) / OPENING_PHASE
            shares[term.key] = Share(middlegame, endgame, round(blended, 2))
        ahead = WHITE if sum(share.blended for share in shares.values()) >= 0 else BLACK
        if self._network is not None:
            shares["network.beyond_the_terms"] = Share(beyond_terms, beyond_terms, beyond_terms)
        return Breakdown(total, phase, self.evaluator.scales[ahead] / FULL_SCALE, shares)

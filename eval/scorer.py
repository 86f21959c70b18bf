"""Scores positions from Python, with parameters or with a network."""

import chess

from core.bitboards import WHITE
from core.convert import position_of
from core.jit.records import zero
from eval.choice import Model, parameters_beside
from eval.endings import adjusted_for_material, is_textbook_ending
from eval.evaluate import evaluate_and_record
from eval.evaluator import Evaluator, pack_score
from eval.network.accumulator import Accumulator, RefreshCache, refresh_accumulator
from eval.network.file import Network
from eval.network.inference import network_score
from eval.network.weights import weights_of
from eval.parameter_file import Parameters
from eval.pst import prepare_piece_values
from eval.terms import PST_GROUPS


def set_weights(evaluator: Evaluator, parameters: Parameters) -> None:
    for index, both in enumerate(zip(parameters.middlegame, parameters.endgame, strict=True)):
        evaluator.weights[index] = pack_score(*both)
    prepare_piece_values(evaluator)
    evaluator.has_positional_terms = not set(parameters.groups) <= set(PST_GROUPS)
    evaluator.knows_endings = "endings" in parameters.groups
    zero(evaluator.pawn_table)


class Scorer:
    """The compiled evaluation, with parameters or a network. The kernel must be loaded."""

    def __init__(self, model: Model) -> None:
        self.parameters = parameters_beside(model)
        self.evaluator = Evaluator()
        set_weights(self.evaluator, self.parameters)
        self.network = weights_of(model) if isinstance(model, Network) else None
        self._accumulator, self._refresh_cache = Accumulator(), RefreshCache()

    def score(self, board: chess.Board) -> int:
        """Return the static evaluation in centipawns, from White's side."""
        pos = position_of(board)
        if self.network is None or is_textbook_ending(pos):
            return evaluate_and_record(self.evaluator, pos)
        refresh_accumulator(self.network, self._refresh_cache, pos, self._accumulator)
        score = adjusted_for_material(pos, network_score(self.network, pos, self._accumulator))
        return score if pos.side == WHITE else -score

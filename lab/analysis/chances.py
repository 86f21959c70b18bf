"""Winning chances and accuracy, by the formulas that lichess publishes."""

import math
import statistics
from collections.abc import Sequence

import chess
from chess.engine import Cp, Score

LOGISTIC_SLOPE = 0.00368208  # for each centipawn; fitted to games between people
ACCURACY_SCALE, ACCURACY_DECAY = 103.1668, 0.04354
ACCURACY_BONUS = 1  # for the engine's own uncertainty
LEAST_WEIGHT, GREATEST_WEIGHT = 0.5, 12
SHORTEST_WINDOW, LONGEST_WINDOW = 2, 8  # positions


def winning_chances(score: Score, colour: chess.Color = chess.WHITE) -> float:
    """Turn White's score into one side's winning chances, from 0 to 100. A draw counts half."""
    if (centipawns := score.score()) is None:
        whites = 100.0 if score > Cp(0) else 0.0
    else:
        whites = 50 + 50 * math.tanh(LOGISTIC_SLOPE * centipawns / 2)
    return whites if colour == chess.WHITE else 100 - whites


def move_accuracy(loss: float) -> float:
    """Rate a move from 0 to 100 by the percentage points of winning chances that it lost."""
    accuracy = 100 - ACCURACY_SCALE * (1 - math.exp(-ACCURACY_DECAY * loss)) + ACCURACY_BONUS
    return min(max(accuracy, 0), 100)


def volatility(chances: Sequence[float]) -> list[float]:
    """Weigh each move by how much the chances swing around it. `chances` has one a position."""
    size = min(max((len(chances) - 1) // 10, SHORTEST_WINDOW), LONGEST_WINDOW)
    starts = (max(ply + 1 - size, 0) for ply in range(1, len(chances)))
    swings = (statistics.pstdev(chances[start : start + size]) for start in starts)
    return [min(max(swing, LEAST_WEIGHT), GREATEST_WEIGHT) for swing in swings]


def game_accuracy(losses: Sequence[float], weights: Sequence[float]) -> float | None:
    """Rate one side's moves. The harmonic mean keeps many easy moves from hiding a blunder."""
    if not losses:
        return None
    accuracies = [move_accuracy(loss) for loss in losses]
    harmonic = statistics.harmonic_mean([max(accuracy, 1) for accuracy in accuracies])
    return (statistics.fmean(accuracies, weights) + harmonic) / 2

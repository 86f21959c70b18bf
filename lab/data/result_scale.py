"""Decides once for a whole file what its numbers mean, and turns them into White's labels."""

from collections import Counter
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from lab.data.compiled.packing import MAX_SCORE, NO_RESULT, NO_SCORE
from lab.data.labels import Notation
from lab.data.position_file import Positions

Labels = NDArray[np.void]  # of `labels.LABEL`

MANY_LABELS = 20  # so many losses and draws would come with some wins
STRAY_SHARE = 0.01  # so few lines are slips, and tell nothing about the others
SMALLEST_CHANCE = 1e-5


class ResultScale(StrEnum):
    """The numbers for a win, a draw and a loss."""

    POINTS = "1,0.5,0"
    HALF_POINTS = "2,1,0"
    SIGNS = "1,0,-1"


class Interpretation:
    """Show it all of a file's labels with `observe`, let it `decide`, and then `apply` it."""

    def __init__(self, stated: ResultScale | None) -> None:
        self.scale, self._is_stated = stated or ResultScale.POINTS, bool(stated)
        self.lone_are_scores = False
        self.viewpoints: set[tuple[str, bool]] = set()  # the kind of label, and if the mover's
        self.probabilities = self.probabilities_dropped = 0
        self._seen = {notation: Counter[str]() for notation in Notation}

    def observe(self, labels: Labels) -> None:
        for notation in (Notation.NUMBER, Notation.COLUMN, Notation.LONE):
            numbers = labels["result"][labels["notation"] == notation]
            kinds = {
                ResultScale.POINTS: (numbers > 0) & (numbers < 1),
                ResultScale.HALF_POINTS: numbers == 2,
                ResultScale.SIGNS: (numbers >= -1) & (numbers < 0),
                "zero": numbers == 0,
                "one": numbers == 1,
                "beyond": (numbers < -1) | ((numbers > 1) & (numbers != 2)),
            }
            self._seen[notation].update({kind: int(mask.sum()) for kind, mask in kinds.items()})

    def decide(self) -> None:
        """Settle the scale, and what lone numbers are. Raises ValueError if it cannot be told."""
        lone, columns = self._seen[Notation.LONE], self._seen[Notation.COLUMN]
        self.lone_are_scores = not self._is_stated and 2 * lone["beyond"] > lone.total()
        seen = self._seen[Notation.NUMBER] + columns + (Counter() if self.lone_are_scores else lone)
        if self._is_stated:
            return
        # Each scale has numbers that neither of the others has.
        likeliest = max(ResultScale, key=lambda scale: seen[scale])
        support, few = seen[likeliest], STRAY_SHARE * seen.total()
        strays = sum(seen[scale] for scale in ResultScale) - support
        if strays > max(few, 1) or 3 * strays > support:
            raise _doubt("its results are on more than one scale, so 1 could be a win or a draw")
        if support and likeliest != ResultScale.POINTS and support < few:
            raise _doubt(f"nearly all of its results are 0 or 1, but {support:,} suit {likeliest}")
        if not support and min(columns["zero"], columns["one"]) >= MANY_LABELS:
            raise _doubt("its results are all 0 or 1, so 1 could be a win or a draw")
        counts_to_two = not support and columns.total() > seen.total() / 2
        self.scale = ResultScale.HALF_POINTS if counts_to_two else likeliest

    def apply(self, positions: Positions, labels: Labels) -> NDArray[np.bool_]:
        """Label the positions, and return which of them have a number that fits the file."""
        number, notation = labels["result"].astype(float), labels["notation"]
        is_score = (notation == Notation.LONE) & self.lone_are_scores
        is_scaled = (notation != Notation.CERTAIN) & ~is_score
        score = np.where(is_score, number.clip(-MAX_SCORE, MAX_SCORE), labels["score"])
        win, _, loss = map(float, self.scale.split(","))
        points = np.select([is_score, is_scaled], [np.nan, (number - loss) / (win - loss)], number)
        needs_whole = is_score | (is_scaled & (win - loss == 2) & (not self._is_stated))
        fits: NDArray[np.bool_] = ~((points < 0) | (points > 1) | (needs_whole & (number % 1 != 0)))

        has_score, is_blacks = score != NO_SCORE, positions["ply"] % 2 == 1
        score = np.where(labels["score_is_movers"] & has_score & is_blacks, -score, score)
        points = np.where(labels["result_is_movers"] & is_blacks, 1 - points, points)
        for kind, movers in (
            ("scores", labels["score_is_movers"][has_score]),
            (
                "results",
                labels["result_is_movers"][is_scaled | labels["result_is_movers"] & ~is_score],
            ),
        ):
            self.viewpoints |= {(kind, bool(each)) for each in np.unique(movers)}

        # A record holds whole results only, so a probability becomes the score that promises it.
        is_probability = fits & (points % 0.5 > 0)
        chance = points[is_probability & ~has_score].clip(SMALLEST_CHANCE, 1 - SMALLEST_CHANCE)
        score[is_probability & ~has_score] = np.round(400 * np.log10(chance / (1 - chance)))
        self.probabilities += len(chance)
        self.probabilities_dropped += int(np.sum(is_probability & has_score))
        positions["score"] = score
        positions["result"] = np.where(fits & (points % 0.5 == 0), 2 * points, NO_RESULT)
        return fits


def _doubt(cause: str) -> ValueError:
    scales = " or ".join(ResultScale)
    return ValueError(f"{cause}; say what a win, a draw and a loss are with --results {scales}")

"""The label that follows a FEN, in each of the spellings that tuning data comes in."""

import functools
import math
import re
from enum import StrEnum
from typing import NamedTuple

from lab.data.compiled.packing import BLACK_WINS, DRAW, MAX_SCORE, NO_SCORE, WHITE_WINS


class Viewpoint(StrEnum):
    WHITE = "white"
    MOVER = "mover"
    MOVER_SCORE = "mover-score"  # with White's result


GAME_RESULTS = {"1-0": WHITE_WINS, "0-1": BLACK_WINS} | dict.fromkeys(
    ("1/2-1/2", "½-½", "0.5-0.5"), DRAW
)
PLAIN_SPELLING = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-"} | dict.fromkeys("\"'“”"))
FIELD = r"[^\s;,|\[\]]+"
DECIMAL = rf"{FIELD}(?:,\d+)?"  # where a comma cannot be a separator


class Form(NamedTuple):
    pattern: re.Pattern[str]
    viewpoint: Viewpoint = Viewpoint.WHITE
    counts_to_two: bool = False


COLUMNS = [
    Form(
        re.compile(rf"\s*{separator} *(?P<score>{number}) *{separator} *(?P<result>{number})"),
        Viewpoint.MOVER,
        counts_to_two=True,
    )
    for separator, number in ((",", FIELD), (r"[;\t]", DECIMAL))
]
FORMS = (
    Form(re.compile(rf"[\s;,]*\|\s*(?P<score>{DECIMAL})\s*\|\s*(?P<result>{DECIMAL})")),
    Form(re.compile(rf"[\s;,]*\[\s*(?P<result>{DECIMAL})\s*\](?:[\s;,]*(?P<score>{FIELD}))?")),
    Form(re.compile(rf"(?:.*;)?\s*c9\s+(?P<result>{DECIMAL})\s*(?:;.*)?", re.IGNORECASE)),
    *COLUMNS,
    Form(re.compile(rf"[\s;,|]*(?P<result>{FIELD}|[01],[05]0*)")),
)


class Label(NamedTuple):
    score: int
    points: float  # NaN if there is no result
    score_is_movers: bool
    result_is_movers: bool
    may_count_to_two: bool  # so that 1 is a draw; only the whole file can tell


@functools.lru_cache(maxsize=1 << 16)
def parse_label(text: str, viewpoint: Viewpoint | None) -> Label:
    """`text` is all that follows the FEN. Raises ValueError."""
    plain = text.translate(PLAIN_SPELLING).partition(" #")[0].rstrip(" \t;,|")
    for form in FORMS:
        if found := form.pattern.fullmatch(plain):
            return _label(found["result"], found.groupdict().get("score"), form, viewpoint)
    raise ValueError(f"cannot read the label {text.strip()[:40]!r}" if plain else "no label")


def _label(result: str, score: str | None, form: Form, viewpoint: Viewpoint | None) -> Label:
    viewpoint = viewpoint or form.viewpoint
    centipawns = NO_SCORE if score is None else _centipawns(score)
    score_is_movers = score is not None and viewpoint != Viewpoint.WHITE
    if result == "*" and score is not None:
        return Label(centipawns, math.nan, score_is_movers, False, False)
    if result in GAME_RESULTS:
        return Label(centipawns, GAME_RESULTS[result] / 2, score_is_movers, False, False)
    points = 0.5 if result in ("1/2", "½") else _number(result)
    if points not in (0, 0.5, 1) and not (points == 2 and form.counts_to_two):
        raise ValueError(f"{result[:20]!r} is not a result")
    is_movers = viewpoint == Viewpoint.MOVER
    return Label(centipawns, points, score_is_movers, is_movers, form.counts_to_two)


def _centipawns(text: str) -> int:
    score = _number(text)
    if not score.is_integer():
        raise ValueError(f"{text[:20]!r} is not a score in whole centipawns")
    return int(max(-MAX_SCORE, min(score, MAX_SCORE)))


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan

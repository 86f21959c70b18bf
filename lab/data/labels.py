"""The label that follows a FEN, in each of the spellings that tuning data comes in."""

import functools
import math
import re
from enum import IntEnum, StrEnum
from typing import NamedTuple

import numpy as np

from lab.data.compiled.packing import MAX_SCORE, NO_SCORE


class Viewpoint(StrEnum):
    WHITE = "white"
    MOVER = "mover"
    MOVER_SCORE = "mover-score"  # with White's result


class Notation(IntEnum):
    """How a result is written, which limits what it can mean."""

    CERTAIN = 0  # as points, whatever else the file holds; or there is none
    NUMBER = 1  # on a scale that only the whole file can tell
    COLUMN = 2  # likewise, but from 0 to 2 if nothing tells
    LONE = 3  # a number with nothing beside it, which may be a score instead


class Label(NamedTuple):
    score: int
    result: float  # NaN if there is none
    score_is_movers: bool
    result_is_movers: bool
    notation: Notation


LABEL = np.dtype(list(zip(Label._fields, ("i2", "f4", "?", "?", "u1"), strict=True)))
WHITES_POINTS = {"1-0": 1.0, "white": 1.0, "0-1": 0.0, "black": 0.0} | dict.fromkeys(
    ("1/2-1/2", "½-½", "0.5-0.5", "1/2", "½", "draw"), 0.5
)
BLANKS = ("", "*", "na", "nan", "n/a", "null", "none")
PLAIN_SPELLING = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-"} | dict.fromkeys("\"'“”"))
MATE = re.compile(r"([-+]?)[#m]([-+]?)[1-9]\d*")
FIELD = r"[^\s;,|\[\]]++"
DECIMAL = rf"{FIELD}(?:,\d+)?"  # where a comma cannot be a separator
EPD_SCORE = r"(?:.*;)?\s*ce\s+(?P<score>[-+]?[\#m]?[-+]?\d+(?:\.0*)?)\s*(?:;.*)?$"
# Any comment may hold a result in PGN's spelling, but a number counts as one only in c9.
EPD_RESULT = rf"(?:.*;)?\s*c(?:9|\d(?=\s+(?:1-0|0-1|1/2-1/2)))\s+(?P<result>{DECIMAL})\s*(?:;.*)?"


class Form(NamedTuple):
    pattern: str
    viewpoint: Viewpoint = Viewpoint.WHITE
    notation: Notation = Notation.NUMBER


FORMS = (
    Form(rf"[\s;,]*\|\s*(?P<score>{DECIMAL})\s*\|\s*(?P<result>{DECIMAL})"),
    Form(rf"[\s;,]*\[\s*(?P<result>{DECIMAL})\s*\](?:[\s;,]*(?P<score>{FIELD}))?"),
    Form(rf"(?={EPD_SCORE}){EPD_RESULT}", Viewpoint.MOVER_SCORE),
    Form(EPD_RESULT),
    Form(EPD_SCORE, Viewpoint.MOVER),
    *(
        Form(
            rf"\s*{separator} *(?P<score>{number}) *{separator} *(?P<result>{number})",
            Viewpoint.MOVER,
            Notation.COLUMN,
        )
        for separator, number in ((",", FIELD), (r"[;\t]", DECIMAL))
    ),
    Form(rf"[\s;,|]*(?P<result>{FIELD}|0,\d+|1,0+)", notation=Notation.LONE),
)
PATTERNS = [re.compile(form.pattern, re.IGNORECASE) for form in FORMS]


@functools.lru_cache(maxsize=1 << 14)
def parse_label(text: str, viewpoint: Viewpoint | None) -> Label:
    """Read all that follows a FEN on its line. Raises ValueError."""
    plain = text.translate(PLAIN_SPELLING)
    plain = re.sub(r" #(?![-+]?\d+\s*(?:[|,;]|$)).*", "", plain).rstrip(" \t;,|")
    for form, pattern in zip(FORMS, PATTERNS, strict=True):
        if found := pattern.fullmatch(plain):
            score, result = (found.groupdict().get(name) or "" for name in ("score", "result"))
            return label_of(score, result, viewpoint or form.viewpoint, form.notation)
    raise ValueError(f"cannot read the label {text.strip()[:40]!r}" if plain else "no label")


@functools.lru_cache(maxsize=1 << 14)
def label_of(score: str, result: str, viewpoint: Viewpoint, notation: Notation) -> Label:
    """Read a score and a result, of which one may be blank. Raises ValueError."""
    score, result = (text.translate(PLAIN_SPELLING).strip().lower() for text in (score, result))
    if notation == Notation.LONE and MATE.fullmatch(result):
        score, result = result, ""
    centipawns = NO_SCORE if score in BLANKS else _centipawns(score)
    score_is_movers = viewpoint != Viewpoint.WHITE
    if result in BLANKS or result in WHITES_POINTS:
        if result in BLANKS and score in BLANKS:
            raise ValueError("no label")
        points = WHITES_POINTS.get(result, math.nan)
        return Label(centipawns, points, score_is_movers, False, Notation.CERTAIN)
    number = _number(result)
    if not (abs(number) < 1e9 if notation == Notation.LONE else -1 <= number <= 2):
        raise ValueError(f"{result[:20]!r} is not a result")
    if notation == Notation.COLUMN and not result.isdecimal():
        notation = Notation.NUMBER  # those who count to 2 write no decimals
    return Label(centipawns, number, score_is_movers, viewpoint == Viewpoint.MOVER, notation)


def _centipawns(text: str) -> int:
    if mate := MATE.fullmatch(text):
        return -MAX_SCORE if "-" in mate.groups() else MAX_SCORE
    if not (score := _number(text)).is_integer():
        raise ValueError(f"{text[:20]!r} is not a score in whole centipawns")
    return int(max(-MAX_SCORE, min(score, MAX_SCORE)))


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan

"""The terms of the evaluation. Each is declared once, here.

A declaration reserves the term's weights and gives the index of the first. The parameter file,
the breakdown of a score and the tuner's coefficients all follow from it.
"""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    group: str
    name: str
    shape: tuple[int, ...]
    meaning: str
    first: int

    @property
    def key(self) -> str:
        return f"{self.group}.{self.name}"

    @property
    def indices(self) -> range:
        return range(self.first, self.first + math.prod(self.shape))


TERMS: list[Term] = []
BOARD = (8, 8)  # as a diagram, from White's side: a8 comes first
PIECE_NAMES = ("pawn", "knight", "bishop", "rook", "queen", "king")


def term(key: str, shape: tuple[int, ...] = (), meaning: str = "") -> int:
    group, name = key.split(".")
    first = TERMS[-1].indices.stop if TERMS else 0
    TERMS.append(Term(group, name, shape, meaning, first))
    return first


MATERIAL = min(term(f"material.{name}") for name in PIECE_NAMES[:-1])
PIECE_SQUARE = min(term(f"pst.{name}", BOARD) for name in PIECE_NAMES)

WEIGHT_COUNT = TERMS[-1].indices.stop

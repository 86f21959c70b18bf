"""Random choices that a seed fixes for good.

Of all that `random` offers, only random() is promised to stay the same in every Python.
"""

import random
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


def below(chance: random.Random, count: int) -> int:
    return int(chance.random() * count)


def one_of(chance: random.Random, choices: Sequence[T]) -> T:
    return choices[below(chance, len(choices))]

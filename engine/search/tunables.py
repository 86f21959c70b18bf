"""The search's constants. Each line gives one its slot, its UCI option and its range for tuning."""

from dataclasses import dataclass
from typing import Annotated

from core.jit.records import Record, annotations_of


@dataclass(frozen=True)
class Range:
    default: int
    low: int
    high: int
    step: int


class Tunables(Record):
    """Margins are in centipawns, and reductions in 1/1024 of a ply."""

    aspiration_window: Annotated[int, Range(20, 5, 100, 3)]

    reverse_futility_depth: Annotated[int, Range(8, 0, 16, 1)]
    reverse_futility_margin: Annotated[int, Range(80, 20, 400, 8)]

    null_move_reduction: Annotated[int, Range(3072, 1024, 6144, 256)]
    null_move_reduction_by_depth: Annotated[int, Range(340, 0, 768, 32)]

    late_move_reduction: Annotated[int, Range(800, 0, 2048, 100)]
    late_move_reduction_growth: Annotated[int, Range(440, 100, 1024, 30)]

    history_bonus_by_depth: Annotated[int, Range(200, 20, 600, 20)]
    history_bonus_limit: Annotated[int, Range(2000, 200, 5000, 200)]


RANGES: dict[str, Range] = {
    name: hint.__metadata__[0] for name, hint in annotations_of(Tunables).items()
}


def default_tunables() -> Tunables:
    tunables = Tunables()
    for name, allowed in RANGES.items():
        setattr(tunables, name, allowed.default)
    return tunables

"""Which squares of the king share a set of hidden weights."""

import chess

from eval.network.shape import KING_SQUARES, KingLayout, buckets_in

# Each further bucket takes these squares from an earlier one. So a layout refines all before it,
# and a network can grow from any of them. The back rank comes first, as kings mostly stand there.
SPLITS = (
    "a3:d8",
    "a2:d2",
    "c1:d1",
    "a5:d8",
    "c2:d2",
    "c3:d4",
    "d1:d1",
    "a1:a1",
    "a2:a2",
    "c5:d8",
    "a7:b8",
    "d2:d2",
    "a4:b4",
    "c4:d4",
    "c7:d8",
)


def layout_of(king_buckets: int) -> KingLayout:
    layout = [0] * KING_SQUARES
    for bucket, corners in enumerate(SPLITS[: king_buckets - 1], start=1):
        low, high = map(chess.parse_square, corners.split(":"))
        for rank in range(chess.square_rank(low), chess.square_rank(high) + 1):
            for file in range(chess.square_file(low), chess.square_file(high) + 1):
                layout[4 * rank + file] = bucket
    return tuple(layout)


def parent_buckets(layout: KingLayout, coarser: KingLayout) -> list[int] | None:
    """Return the coarser layout's bucket for each of this one's, or None if one lies in two."""
    parents = dict(zip(layout, coarser, strict=True))
    if tuple(map(parents.get, layout)) != coarser:
        return None
    return [parents.get(bucket, 0) for bucket in range(buckets_in(layout))]

"""The network in plain numpy, written from docs/network.md alone."""

import chess
import numpy as np

from eval.network.file import Network

OUTPUT_BUCKETS = 8
NO_BUCKETS = (0,) * 32
KINDS = {"hidden": "<i2", "hidden_bias": "<i2", "output": "<i2", "output_bias": "<i4"}


def random_parts(width, seed=1, hidden=60, king_layout=NO_BUCKETS):
    chance = np.random.default_rng(seed)
    return {
        "hidden": chance.integers(-hidden, hidden, (768 * (max(king_layout) + 1), width)),
        "hidden_bias": chance.integers(0, 128, width),
        "output": chance.integers(-127, 128, (OUTPUT_BUCKETS, 2, width)),
        "output_bias": chance.integers(-9000, 9000, OUTPUT_BUCKETS),
        "king_layout": king_layout,
    }


def network_of(parts):
    body = b"".join(parts[name].astype(kind).tobytes() for name, kind in KINDS.items())
    return Network(len(parts["hidden_bias"]), body, king_layout=parts["king_layout"])


def parts_in(network):
    width = network.width
    shapes = dict(zip(KINDS, [(-1, width), -1, (OUTPUT_BUCKETS, 2, width), -1], strict=True))
    parts = {name: np.reshape(it, shapes[name]).astype(int) for name, it in network.parts().items()}
    return parts | {"king_layout": network.king_layout}


def inputs(board, perspective, king_layout):
    seen = board.copy(stack=False) if perspective == chess.WHITE else board.mirror()
    if chess.square_file(seen.king(chess.WHITE)) >= 4:
        seen = seen.transform(chess.flip_horizontal)
    rank, file = divmod(seen.king(chess.WHITE), 8)
    first = 768 * king_layout[4 * rank + file]
    return [
        first + 64 * (6 * (piece.color == chess.BLACK) + piece.piece_type - 1) + square
        for square, piece in seen.piece_map().items()
    ]


def hidden_sums(parts, board, perspective):
    rows = inputs(board, perspective, parts["king_layout"])
    return parts["hidden_bias"] + parts["hidden"][rows].sum(axis=0)


def output_sum(parts, board, one):
    sums = np.array([hidden_sums(parts, board, side) for side in (board.turn, not board.turn)])
    bucket = (len(board.piece_map()) - 1) // 4
    squares = sums.clip(0, one) ** 2
    return (squares * parts["output"][bucket]).sum() + one * parts["output_bias"][bucket]


def reference_score(parts, board):
    """Return the score for the side to move, in plain numpy."""
    total = int(output_sum(parts, board, 255))
    return int(np.sign(total)) * min(abs(total) * 180 // (255 * 255 * 64), 15_000)

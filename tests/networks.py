"""The network in plain numpy, written from docs/network.md alone."""

import chess
import numpy as np

from eval.network.file import Network

BUCKETS = 8


def random_parts(width, seed=1, hidden=60):
    chance = np.random.default_rng(seed)
    return {
        "hidden": chance.integers(-hidden, hidden, (768, width)),
        "hidden_bias": chance.integers(0, 128, width),
        "output": chance.integers(-127, 128, (BUCKETS, 2, width)),
        "output_bias": chance.integers(-9000, 9000, BUCKETS),
    }


def network_of(parts):
    kinds = ("<i2", "<i2", "<i2", "<i4")
    body = b"".join(
        it.astype(kind).tobytes() for it, kind in zip(parts.values(), kinds, strict=True)
    )
    return Network(len(parts["hidden_bias"]), body)


def parts_in(network):
    shapes = {name: part.shape for name, part in random_parts(network.width).items()}
    return {name: np.reshape(it, shapes[name]).astype(int) for name, it in network.parts().items()}


def inputs(board, perspective):
    seen = board.copy(stack=False) if perspective == chess.WHITE else board.mirror()
    if chess.square_file(seen.king(chess.WHITE)) >= 4:
        seen = seen.transform(chess.flip_horizontal)
    return [
        64 * (6 * (piece.color == chess.BLACK) + piece.piece_type - 1) + square
        for square, piece in seen.piece_map().items()
    ]


def hidden_sums(parts, board, perspective):
    return parts["hidden_bias"] + parts["hidden"][inputs(board, perspective)].sum(axis=0)


def output_sum(parts, board, one):
    accumulator = np.array(
        [hidden_sums(parts, board, side) for side in (board.turn, not board.turn)]
    )
    bucket = (len(board.piece_map()) - 1) // 4
    squares = accumulator.clip(0, one) ** 2
    return (squares * parts["output"][bucket]).sum() + one * parts["output_bias"][bucket]


def reference_score(parts, board):
    """For the side to move."""
    total = int(output_sum(parts, board, 255))
    return int(np.sign(total)) * min(abs(total) * 180 // (255 * 255 * 64), 15_000)

"""The network in plain numpy, written from docs/network.md alone."""

from fractions import Fraction

import chess
import numpy as np

from eval.network.file import Network

OUTPUT_BUCKETS = 8
NO_BUCKETS = (0,) * 32
KINDS = {"hidden": "<i2", "hidden_bias": "<i2", "output": "<i2", "output_bias": "<i4"}


def random_parts(width, seed=1, hidden=60, king_layout=NO_BUCKETS, heads=1):
    chance = np.random.default_rng(seed)
    return {
        "hidden": chance.integers(-hidden, hidden, (768 * (max(king_layout) + 1), width)),
        "hidden_bias": chance.integers(0, 128, width),
        "output": chance.integers(-127, 128, (heads, OUTPUT_BUCKETS, 2, width)),
        "output_bias": chance.integers(-9000, 9000, (heads, OUTPUT_BUCKETS)),
        "king_layout": king_layout,
    }


def network_of(parts):
    body = b"".join(parts[name].astype(kind).tobytes() for name, kind in KINDS.items())
    width, heads = len(parts["hidden_bias"]), len(parts["output"])
    return Network(width, body, king_layout=parts["king_layout"], heads=heads)


def parts_in(network):
    width, output = network.width, (-1, OUTPUT_BUCKETS)
    shapes = dict(zip(KINDS, [(-1, width), -1, (*output, 2, width), output], strict=True))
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


def head_sums(parts, board, one):
    """Return the advantage, the scale and the initiative. A gate that is missing gives 0."""
    sums = np.array([hidden_sums(parts, board, side) for side in (board.turn, not board.turn)])
    bucket, active = (len(board.piece_map()) - 1) // 4, sums.clip(0, one)
    weights, biases, gates = parts["output"][:, bucket], parts["output_bias"][:, bucket], [0, 0]
    if len(weights) > 1:
        gates = (active * weights[1:]).sum(axis=(1, 2)) + biases[1:]
    return (active**2 * weights[0]).sum() + one * biases[0], *gates


def reference_logit(parts, board):
    """Return the log-odds by weights in floating point."""
    advantage, scale, initiative = head_sums(parts, board, 1)
    return advantage * (1 + scale / 8) + initiative / 8 * advantage / (0.5 + abs(advantage))


def reference_score(parts, board):
    """Return the score for the side to move, in plain numpy."""
    advantage, scale, initiative = map(int, head_sums(parts, board, 255))
    lead = limited(int(Fraction(180 * advantage, 255 * 255 * 64)))
    gated = lead * scale + 180 * initiative * Fraction(lead, 90 + abs(lead))
    return limited(lead + int(gated / (8 * 255 * 64)))


def limited(score):
    return max(-15_000, min(score, 15_000))

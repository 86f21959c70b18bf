"""Syzygy files with a sound structure and random values, for endings whose tables are too large.

Two decoders read the same from such a file only if they give each position the same index.
"""

import random
import struct

import chess

from engine.syzygy.header import CONSTANT, DTZ, MAGIC, MAPPED, WDL, WIDE_MAPS, set_encoding
from engine.syzygy.records import Encoding

SPAN_BITS, BLOCK_BITS, BLOCKS = 22, 7, 128
CODE_LENGTH, LEVELS = 3, 8  # every code has one length, and stands for 2 ** LEVELS values
BYTES_OF_CODE = (65_536 >> LEVELS) * CODE_LENGTH // 8  # in a block, which has that many values


def write_table(folder, ending, suffix=WDL, verdicts=None):
    """Write a table and return its path. `verdicts`, by the side to move, make it constant."""
    chance = random.Random(ending)
    first, second = ending.split("v")
    files = 4 if "P" in ending else 1
    sides = 2 if suffix == WDL and first != second else 1
    data = bytearray(MAGIC[suffix] + bytes([(first != second) | (files > 1) << 1]))

    def align(size):
        data.extend(bytes(-len(data) % size))

    sizes = []
    for file in range(files):
        orders = [random_order(chance, ending) for _ in range(2)]
        rows = [places + pieces for pieces, places in orders]
        data += bytes(low | high << 4 for low, high in zip(*rows, strict=True))
        sizes += [set_encoding(Encoding(), *order, file) for order in orders[:sides]]
    align(2)
    if verdicts:
        for verdict in verdicts[:sides] * files:
            data += bytes([CONSTANT, verdict + 2])
    else:
        for _ in sizes:
            data += random_code(chance, MAPPED | WIDE_MAPS if suffix == DTZ else 0)
            align(2)
        for _ in range(4 * files if suffix == DTZ else 0):
            data += struct.pack("<6H", 5, *chance.sample(range(1000), 5))
        for size in sizes:
            data += random_sparse_index(chance, -(-size >> SPAN_BITS))
        data += b"\xff\xff" * BLOCKS * len(sizes)
        align(64)
        for _ in range(len(sizes) * BLOCKS):
            data += chance.randbytes(BYTES_OF_CODE).ljust(1 << BLOCK_BITS, b"\0")
    align(64)
    path = folder / f"{ending}{suffix}"
    path.write_bytes(data + bytes(16))
    return path


def random_order(chance, ending):
    """Return an order of the pieces that the format allows, and the places of the first digits."""
    groups = [
        [chess.PIECE_SYMBOLS.index(letter.lower()) | color << 3] * side.count(letter)
        for color, side in enumerate(ending.split("v"))
        for letter in sorted(set(side))
    ]
    chance.shuffle(groups)
    pawns = sorted((it for it in groups if it[0] & 7 == chess.PAWN), key=lambda it: (len(it), it))
    front = pawns or [group for group in groups if len(group) == 1][:3]
    groups = front + [group for group in groups if group not in front]
    digits = len(groups) if pawns else len(groups) - len(front) + 1
    return [it for group in groups for it in group], chance.sample(range(digits), len(pawns) or 1)


def random_code(chance, flags):
    pairs, level = [(value, 0xFFF) for value in range(5)], range(5)
    for _ in range(LEVELS):
        pairs += [chance.choices(level, k=2) for _ in range(1 << CODE_LENGTH)]
        level = range(level.stop, len(pairs))
    fields = flags, BLOCK_BITS, SPAN_BITS, 0, BLOCKS, CODE_LENGTH, CODE_LENGTH
    head = struct.pack("<4BI2B2H", *fields, level.start, len(pairs))
    return head + b"".join((left | right << 12).to_bytes(3, "little") for left, right in pairs)


def random_sparse_index(chance, spans):
    """Point each span at the middle blocks, which reach far enough either way."""
    entries = [
        struct.pack("<IH", chance.randrange(40, 88), chance.getrandbits(16)) for _ in range(97)
    ]
    return (b"".join(entries) * (spans // len(entries) + 1))[: 6 * spans]

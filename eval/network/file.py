"""Network files: two lines of text, then the weights. docs/network.md gives the format."""

import json
import sys
import zlib
from array import array
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.errors import InputError, refuse_newer_format
from eval.network.shape import (
    HEADS,
    INPUTS,
    KING_SQUARES,
    MAX_KING_BUCKETS,
    MAX_OUTPUT_WEIGHT,
    MAX_WIDTH,
    ONE_KING_BUCKET,
    OUTPUT_BUCKETS,
    WIDTH_STEP,
    KingLayout,
    buckets_in,
)
from eval.wdl import WdlModel

FORMAT = 3  # 2 has no gates, and 1 no king buckets either
MAGIC = b"Taipan network"
LONGEST_HEADER = 10_000
LONGEST_DESCRIPTION = 1600  # JSON may take six bytes for a character


@dataclass(frozen=True)
class Network:
    width: int
    body: bytes = field(repr=False)  # the parts in their order, little-endian
    description: str = ""
    wdl: WdlModel | None = None
    king_layout: KingLayout = ONE_KING_BUCKET
    heads: int = 1  # or HEADS, with the gates

    @property
    def king_buckets(self) -> int:
        return buckets_in(self.king_layout)

    def parts(self) -> "dict[str, array[int]]":
        parts, start, body = {}, 0, memoryview(self.body)
        for name, (code, length) in part_sizes(self.width, self.king_layout, self.heads).items():
            numbers: array[int] = array(code)
            numbers.frombytes(body[start : (start := start + length * numbers.itemsize)])
            if sys.byteorder == "big":
                numbers.byteswap()
            parts[name] = numbers
        return parts


def part_sizes(width: int, king_layout: KingLayout, heads: int) -> dict[str, tuple[str, int]]:
    """Return the type code and the length of each part."""
    return {
        "hidden": ("h", buckets_in(king_layout) * INPUTS * width),
        "hidden_bias": ("h", width),
        "output": ("h", heads * OUTPUT_BUCKETS * 2 * width),
        "output_bias": ("i", heads * OUTPUT_BUCKETS),
    }


def is_network_file(path: Path) -> bool:
    try:
        if not path.is_file():  # looking into a pipe would wait for ever
            return False
        with path.open("rb") as file:
            start = file.read(len(MAGIC))
        return bool(start) and MAGIC.startswith(start)  # even if it is cut short
    except (OSError, ValueError):
        return False


def read_network(path: Path) -> Network:
    """Read and check a file that has passed `is_network_file`, or raise InputError."""
    try:
        with path.open("rb") as file:
            file.readline(LONGEST_HEADER)
            header = _header(file.readline(LONGEST_HEADER))
            width, king_layout, heads = header["width"], header["king_layout"], header["heads"]
            body = file.read(_size(width, king_layout, heads) + 1)
        description = str(header.get("description", ""))
        network = Network(width, body, description, header["wdl"], king_layout, heads)
        _check_body(network, header.get("crc32"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    return network


def encode_network(network: Network) -> bytes:
    """Return the file's bytes, in the oldest format that can hold the network."""
    version = 3 if network.heads > 1 else 2 if network.king_buckets > 1 else 1
    header = {
        "format": version,
        "width": network.width,
        **({"king_layout": network.king_layout} if version > 1 else {}),
        "crc32": zlib.crc32(network.body),
        "wdl": network.wdl and [*network.wdl.midpoint, *network.wdl.spread],
        "description": network.description[:LONGEST_DESCRIPTION],
    }
    line = json.dumps(header, ensure_ascii=False).encode(errors="replace")
    return b"\n".join([MAGIC, line, network.body])


def _header(line: bytes) -> dict[str, Any]:
    try:
        header: dict[str, Any] = json.loads(line)
        version = header["format"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError("the network's header is cut short or damaged") from None
    if type(version) is not int or version < 1:
        raise ValueError("the network's format must be a whole number from 1 on")
    refuse_newer_format(version, FORMAT)
    width = header.get("width")
    if type(width) is not int or width % WIDTH_STEP or not 0 < width <= MAX_WIDTH:
        raise ValueError(f"the width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}")
    king_layout = _king_layout(header.get("king_layout")) if version > 1 else ONE_KING_BUCKET
    wdl, heads = _wdl_model(header.get("wdl")), HEADS if version > 2 else 1
    return header | {"wdl": wdl, "king_layout": king_layout, "heads": heads}


def _king_layout(values: Any) -> KingLayout:
    is_whole = isinstance(values, list) and len(values) == KING_SQUARES
    if not is_whole or not all(type(it) is int and 0 <= it < MAX_KING_BUCKETS for it in values):
        raise ValueError(
            f"king_layout must be {KING_SQUARES} whole numbers from 0 to {MAX_KING_BUCKETS - 1}"
        )
    return tuple(values)


def _wdl_model(values: Any) -> WdlModel | None:
    match values:
        case None:
            return None
        case [_, _, _, _] if all(type(it) in (int, float) and 0 < it < 1e6 for it in values):
            return WdlModel((values[0], values[1]), (values[2], values[3]))
    raise ValueError("wdl must be four numbers above 0")


def _size(width: int, king_layout: KingLayout, heads: int) -> int:
    sizes = part_sizes(width, king_layout, heads).values()
    return sum(array(code).itemsize * length for code, length in sizes)


def _check_body(network: Network, checksum: Any) -> None:
    size, expected = len(network.body), _size(network.width, network.king_layout, network.heads)
    if size < expected:
        raise ValueError(f"the network is cut short: {size:,} of {expected:,} bytes of weights")
    if size > expected or zlib.crc32(network.body) != checksum:
        raise ValueError("the network is damaged: its weights do not match its checksum")
    parts = network.parts()
    if max(map(abs, parts["output"])) > MAX_OUTPUT_WEIGHT:
        raise ValueError(f"an output weight is beyond ±{MAX_OUTPUT_WEIGHT}, and could overflow")
    if not (_is_small(parts["hidden"]) and _is_small(parts["hidden_bias"])):
        raise ValueError("a hidden weight is outside -768 to 767, and a sum could overflow")


def _is_small(numbers: "array[int]") -> bool:
    """Tell by the upper bytes whether all are from -768 to 767, so that 33 add up in 16 bits."""
    upper_bytes = numbers.tobytes()[sys.byteorder == "little" :: 2]
    return not upper_bytes.translate(None, bytes([0xFD, 0xFE, 0xFF, 0, 1, 2]))

"""Network files: two lines of text, then the weights. docs/network.md gives the format."""

import json
import sys
import zlib
from array import array
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from core.errors import InputError
from eval.network.shape import BUCKETS, INPUTS, MAX_OUTPUT_WEIGHT, MAX_WIDTH, WIDTH_STEP
from eval.wdl import WdlModel

FORMAT = 1
MAGIC = b"Taipan network"
LONGEST_HEADER = 10_000


@dataclass(frozen=True)
class Network:
    width: int
    body: bytes = field(repr=False)  # the parts in their order, little-endian
    description: str = ""
    wdl: WdlModel | None = None

    def parts(self) -> "dict[str, array[int]]":
        parts, start = {}, 0
        for name, (code, length) in layout(self.width).items():
            numbers: array[int] = array(code)
            numbers.frombytes(self.body[start : (start := start + length * numbers.itemsize)])
            if sys.byteorder == "big":
                numbers.byteswap()
            parts[name] = numbers
        return parts


def layout(width: int) -> dict[str, tuple[str, int]]:
    """The type and the length of each part."""
    return {
        "hidden": ("h", INPUTS * width),
        "hidden_bias": ("h", width),
        "output": ("h", BUCKETS * 2 * width),
        "output_bias": ("i", BUCKETS),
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
    """The file must have passed `is_network_file`."""
    try:
        with path.open("rb") as file:
            file.readline(LONGEST_HEADER)
            header = _header(file.readline(LONGEST_HEADER))
            network = Network(
                header["width"],
                file.read(_size(header["width"]) + 1),
                str(header.get("description", "")),
                header["wdl"],
            )
        _check_body(network, header.get("crc32"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    return network


def encode_network(network: Network) -> bytes:
    header = {
        "format": FORMAT,
        "width": network.width,
        "crc32": zlib.crc32(network.body),
        "wdl": network.wdl and [*network.wdl.midpoint, *network.wdl.spread],
        "description": network.description[: LONGEST_HEADER // 16],
    }
    return b"\n".join([MAGIC, json.dumps(header).encode(), network.body])


def _header(line: bytes) -> dict[str, Any]:
    try:
        header: dict[str, Any] = json.loads(line)
        version = header["format"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError("the network's header is cut short or damaged") from None
    if type(version) is not int or version < 1:
        raise ValueError("the network's format must be a whole number from 1 on")
    if version > FORMAT:
        raise ValueError(f"format {version} is newer than this Taipan, which reads up to {FORMAT}")
    width = header.get("width")
    if type(width) is not int or width % WIDTH_STEP or not 0 < width <= MAX_WIDTH:
        raise ValueError(f"the width must be a multiple of {WIDTH_STEP} up to {MAX_WIDTH}")
    return header | {"wdl": _wdl_model(header.get("wdl"))}


def _wdl_model(values: Any) -> WdlModel | None:
    match values:
        case None:
            return None
        case [_, _, _, _] if all(type(it) in (int, float) and 0 < it < 1e6 for it in values):
            return WdlModel((values[0], values[1]), (values[2], values[3]))
    raise ValueError("wdl must be four numbers above 0")


def _size(width: int) -> int:
    return sum(array(code).itemsize * length for code, length in layout(width).values())


def _check_body(network: Network, checksum: Any) -> None:
    size, expected = len(network.body), _size(network.width)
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
    """Then a bias and the weights of 32 pieces fit in 16 bits. The upper bytes tell it quickly."""
    upper_bytes = numbers.tobytes()[sys.byteorder == "little" :: 2]
    return not upper_bytes.translate(None, bytes([0xFD, 0xFE, 0xFF, 0, 1, 2]))

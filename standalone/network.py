"""Checks and copies the network to build in: `python -m standalone.network OUT [EVALFILE]`."""

import sys
from dataclasses import replace
from pathlib import Path

from core.errors import InputError
from eval.choice import SHIPPED_NETWORK, wdl_of
from eval.network.file import encode_network, is_network_file, read_network


def network_to_build_in(file: Path) -> bytes:
    """Give the network a WDL model if it has none, as it replaces the one that would lend it."""
    if not is_network_file(file):
        raise InputError(f"{file}: {'not a Taipan network' if file.exists() else 'no such file'}")
    network = read_network(file)
    return encode_network(replace(network, wdl=wdl_of(network)))


def main(out: str, evalfile: str = "") -> None:
    try:
        Path(out).write_bytes(network_to_build_in(Path(evalfile or SHIPPED_NETWORK)))
    except InputError as error:
        sys.exit(f"EVALFILE: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Compares Taipan's Syzygy decoder with python-chess's, on seeded random positions.

python -m benchmarks.syzygy_agreement real FOLDERS [--wdl N] [--dtz N] [--fewest-pieces N]
python -m benchmarks.syzygy_agreement made-up [--each N]
"""

import argparse
import sys
import tempfile
from pathlib import Path

import chess.syzygy

from engine.kernel import KERNEL
from tests.syzygy import compare, compare_made_up


def real(folders: str, wdl: int, dtz: int, fewest_pieces: int) -> list[str]:
    differences = []
    for kind, count in ("wdl", wdl), ("dtz", dtz):
        tally, found = compare(folders, kind, count, fewest_pieces)
        print(f"{kind.upper()}:", ", ".join(f"{name} {number}" for name, number in tally.items()))
        differences += found
    return differences


def made_up(each: int) -> list[str]:
    endings = [name for name in chess.syzygy.tablenames(piece_count=7) if len(name) > len("KQvKR")]
    print(f"WDL: tables {len(endings)}, positions {each * len(endings)}")
    with tempfile.TemporaryDirectory() as folder:
        return [fen for ending in endings for fen in compare_made_up(Path(folder), ending, each)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    modes = parser.add_subparsers(required=True)
    mode = modes.add_parser("real")
    mode.add_argument("folders")
    mode.add_argument("--wdl", type=int, default=1_000_000)
    mode.add_argument("--dtz", type=int, default=20_000)
    mode.add_argument("--fewest-pieces", type=int, default=3)
    mode.set_defaults(run=real)
    mode = modes.add_parser("made-up")
    mode.add_argument("--each", type=int, default=20)
    mode.set_defaults(run=made_up)
    arguments = vars(parser.parse_args())
    KERNEL.load()
    differences = arguments.pop("run")(**arguments)
    print(f"{len(differences)} differences", *differences[:10], sep="\n")
    sys.exit(bool(differences))

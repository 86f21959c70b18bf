"""Compares Taipan's Syzygy decoder with python-chess's, on seeded random positions of each table.

python -m benchmarks.syzygy_agreement FOLDERS [WDL_POSITIONS [DTZ_POSITIONS [FEWEST_PIECES]]]
"""

import sys

from engine.kernel import KERNEL
from tests.syzygy import compare

if __name__ == "__main__":
    folders, *numbers = sys.argv[1:]
    wdl, dtz, fewest_pieces = [*map(int, numbers), *[1_000_000, 20_000, 3][len(numbers) :]]
    KERNEL.load()
    failed = False
    for kind, count in ("wdl", wdl), ("dtz", dtz):
        tally, differences = compare(folders, kind, count, fewest_pieces)
        print(f"{kind.upper()}: {len(differences)} differences;", dict(tally), *differences[:10])
        failed |= bool(differences)
    sys.exit(failed)

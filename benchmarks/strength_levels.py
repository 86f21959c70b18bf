"""Rates the rungs of `engine/strength.py`: each against the next, and the highest against Glaurung.

Usage: python -m benchmarks.strength_levels FOLDER

The matches are kept in FOLDER, and go on after an interruption. The last needs an idle machine.
"""

import itertools
import json
import math
import subprocess
import sys
from pathlib import Path

from engine.strength import RUNGS, Level
from tests.host import TAIPAN

GLAURUNG = "cmd=glaurung option.Threads=1 option.OwnBook=false option.Hash=16"
GLAURUNG_ELO = 2818  # on the CCRL Blitz list
SLOW_NODES = 2000


def player(rung: Level) -> str:
    return f"name={rung.elo} option.UCI_LimitStrength=true option.UCI_Elo={rung.elo} nodes=1000000"


def lead(out: Path, first: str, second: str, *options: str) -> tuple[float, float]:
    """Return the first engine's lead in Elo, and the half-width of its 95% interval."""
    subprocess.run(
        [*TAIPAN, "match", first, second, "--out", out, *options],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    (pairing,) = json.loads((out / "result.json").read_text())["pairings"]
    return pairing["elo"], pairing["elo_error"]


def main(folder: Path) -> None:
    links = []
    for low, high in itertools.pairwise(RUNGS):
        games = "200" if high.nodes > SLOW_NODES else "400"
        links.append(lead(folder / str(low.elo), player(low), player(high), "--games", games))
    standard = ["--tc", "5+0.05", "--resign", "--draw", "--games", "36"]
    links.append(lead(folder / "glaurung", player(RUNGS[-1]), GLAURUNG, *standard))
    elo, error = GLAURUNG_ELO, 0.0
    for rung, (step, step_error) in zip(RUNGS[::-1], links[::-1], strict=True):
        elo, error = elo + step, math.hypot(error, step_error)
        print(
            f"{rung}: {step:+.0f} ± {step_error:.0f} against the next, so {elo:.0f} ± {error:.0f}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)

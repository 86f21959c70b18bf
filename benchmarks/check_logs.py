"""Checks every PV and move that Taipan gave in a match that was played with `--log`.

Usage: python -m benchmarks.check_logs LOG...
"""

import sys
from pathlib import Path

from tests.host import Answer, board_of, check_answer


def check(log: Path) -> tuple[int, int]:
    """Count the searches and the PVs. Any fault is an AssertionError or a ValueError."""
    searches = lines = 0
    chess960, position, said = False, "", []
    asked: list[str] = []  # the positions of the searches that have not been answered yet
    for entry in log.read_text(encoding="utf-8").splitlines():
        _, mark, text = [*entry.split(" ", 2), "", ""][:3]
        if mark == ">":
            chess960 |= text.endswith("UCI_Chess960 value true")
            position = text.removeprefix("position ") if text.startswith("position") else position
            asked += [position] if text.startswith("go") else []
        elif mark == "<":
            assert "error" not in text, text
            said.append(text)
            if text.startswith("bestmove"):
                check_answer(board_of(asked.pop(0), chess960), Answer(said))
                searches, lines, said = searches + 1, lines + len(Answer(said).infos), []
    return searches, lines


if __name__ == "__main__":
    for name in sys.argv[1:]:
        print("{}: {:,} searches and {:,} lines, all legal".format(name, *check(Path(name))))

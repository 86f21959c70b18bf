"""Tables of positions, whose header says which columns hold the FEN and the labels."""

import csv
import re
from dataclasses import dataclass
from typing import Self

from lab.data.labels import BLANKS, Label, Notation, Viewpoint, label_of

SEPARATORS = ",;\t|"
LONGEST_HEADER = 10_000  # characters
# For each role, the words that a column's name may hold, the most telling first.
COLUMN_WORDS = {
    "fen": "fen fens epd position board",
    "result": "result results wdl outcome winner probability prob winrate",
    "score": "score scores cp centipawns centipawn eval evaluation ce",
    "mate": "mate",
    "label": "label target",
}


@dataclass(frozen=True)
class Table:
    separator: str
    names: list[str]
    columns: dict[str, int]  # by role
    viewpoint: Viewpoint
    notation: Notation

    @classmethod
    def from_header(cls, line: str, viewpoint: Viewpoint | None) -> Self | None:
        """Return None unless the line names a column of FENs and one of labels."""
        if len(line) > LONGEST_HEADER:
            return None
        separator = max(SEPARATORS, key=line.count)
        names = [name.strip() for name in _cells(line, separator)]
        words = [
            re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", n).lower()) for n in names
        ]
        columns: dict[str, int] = {}
        for role, wanted in COLUMN_WORDS.items():
            free = [index for index in range(len(names)) if index not in columns.values()]
            free.sort(key=lambda index: len(words[index]))  # `score` before `score_before`
            fitting = [index for word in wanted.split() for index in free if word in words[index]]
            if fitting:
                columns[role] = fitting[0]
        notation = Notation.NUMBER
        if (label := columns.pop("label", None)) is not None and "result" not in columns:
            columns["result"] = label
            notation = Notation.NUMBER if "score" in columns else Notation.LONE
        if "fen" not in columns or len(columns) < 2:
            return None
        # As without a header, a score and a result between commas are the mover's.
        are_movers = {"score", "result"} <= columns.keys() and separator != "|"
        whose = {role: _are_movers(words[index], are_movers) for role, index in columns.items()}
        if whose.get("result"):
            usual = Viewpoint.MOVER if whose.get("score", True) else Viewpoint.WHITE
        else:
            usual = Viewpoint.MOVER_SCORE if whose.get("score") else Viewpoint.WHITE
        notation = Notation.COLUMN if are_movers else notation
        return cls(separator, names, columns, viewpoint or usual, notation)

    def split(self, line: str) -> dict[str, str] | None:
        """Return a row's cells by role, or None if it has not as many as the header."""
        cells = _cells(line, self.separator)
        if len(cells) < len(self.names) and any(self.names[len(cells) :]):
            return None
        if any(map(str.strip, cells[len(self.names) :])):
            return None
        return {role: cells[index] for role, index in self.columns.items()}

    def label(self, row: dict[str, str]) -> Label:
        """Read a row's score and result. Raises ValueError."""
        score, mate = row.get("score", "").strip(), row.get("mate", "").strip()
        if score.lower() in BLANKS and mate.lower() not in BLANKS:
            score = "#" + mate.removesuffix(".0")
        return label_of(score, row.get("result", ""), self.viewpoint, self.notation)

    def __str__(self) -> str:
        return ", ".join(
            f"{role} from {self.names[at][:40]!r}" for role, at in self.columns.items()
        )


def _are_movers(name: list[str], usually: bool) -> bool:
    return "white" not in name and (usually or not {"stm", "mover"}.isdisjoint(name))


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell of more than 128 KB
        return []

"""The totals of a suite, as JSON and for reading."""

import json
import re
from collections import defaultdict
from dataclasses import asdict, dataclass, field

from lab.solve.marking import Answer
from lab.solve.suite import Problem
from lab.stats.terminal import print_tables, printable
from lab.stats.wording import TextTable
from lab.uci.spec import EngineSpec

FORMAT = 1
NUMBER_IN_THEME = re.compile(r"[.\s]*\d+$")

Marked = list[tuple[Problem, Answer]]


@dataclass
class Scorecard:
    engine: EngineSpec
    size: int  # of the whole suite, which an interrupted run has not finished
    marked: Marked = field(default_factory=list)

    def to_json(self) -> str:
        content = {
            "format": FORMAT,
            "engine": self.engine.name,
            "limits": str(self.engine.limits),
            **_totals(self.marked),
            "unasked": self.size - len(self.marked),
            "themes": {theme: _totals(marked) for theme, marked in self._themes().items()},
            "positions": [asdict(answer) for _, answer in self._in_order()],
        }
        return json.dumps(content, indent=2)

    def show(self) -> None:
        missed = [
            [answer.id, answer.move or answer.error or "", answer.expected]
            for _, answer in self._in_order()
            if not answer.solved
        ]
        columns = ("{solved}/{total}", "{points}/{max_points}")
        themes = [
            [theme, *(column.format_map(_totals(marked)) for column in columns)]
            for theme, marked in self._themes().items()
        ]
        tables = [
            TextTable("Missed", ["Position", "Played", "Expected"], missed),
            TextTable("Themes", ["Theme", "Solved", "Points"], themes),
        ]
        print_tables([table for table in tables if table.rows])
        print(printable(self._sentence()))

    def _sentence(self) -> str:
        totals = _totals(self.marked)
        parts = ["solved {solved} of {total}".format_map(totals)]
        if totals["max_points"]:
            parts.append("scored {points} of {max_points} points".format_map(totals))
        if totals["mates"]:
            parts.append("announced {mates_seen} of {mates} mates".format_map(totals))
        unasked = self.size - len(self.marked)
        stopped = f" Stopped with {unasked} positions to go." if unasked else ""
        return f"{self.engine.name} at {self.engine.limits} {', '.join(parts)}.{stopped}"

    def _in_order(self) -> Marked:
        return sorted(self.marked, key=lambda each: each[0].line)

    def _themes(self) -> dict[str, Marked]:
        """Group the positions by theme, which STS puts before the number in their names."""
        themes = defaultdict(list)
        spellings: dict[str, str] = {}  # by what precedes ")": STS spells one theme in two ways
        for problem, answer in self._in_order():
            if problem.points:
                theme = NUMBER_IN_THEME.sub("", problem.name)
                theme = spellings.setdefault(theme.partition(")")[0], theme)
                themes[theme].append((problem, answer))
        return themes if len(themes) > 1 else {}


def _totals(marked: Marked) -> dict[str, int]:
    return {
        "solved": sum(answer.solved for _, answer in marked),
        "total": len(marked),
        "points": sum(answer.points for _, answer in marked),
        "max_points": sum(max(problem.points.values(), default=0) for problem, _ in marked),
        "mates_seen": sum(answer.mate_seen for _, answer in marked),
        "mates": sum(problem.mate is not None for problem, _ in marked),
    }

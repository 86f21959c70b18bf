"""The folder of an SPSA run, whose journal is `iterations.csv`."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.errors import InputError
from lab.files import read_lines
from lab.run_folder import RunFolder, Settings
from lab.spsa.parameter_file import parse_line
from lab.spsa.parameters import Parameter

COUNT_COLUMNS = ("iteration", "wins", "draws", "losses")
PARAMETER_SETTING = "parameter "  # and its name; the value is its line


class Iteration(NamedTuple):
    number: int
    wins: int  # of the plus side
    draws: int
    losses: int
    values: list[float]  # afterwards


class SpsaFolder(RunFolder):
    command, journal_name, result_name = "spsa", "iterations.csv", "tuned.txt"
    record_mark, end_of_record = b"\n", re.compile(rb"[\r\n]")

    def saved_names(self) -> list[str]:
        """Return the names of the parameters in the run that is saved here, if there is one."""
        return _parameter_names(self.saved()) if self.settings_file.exists() else []

    def played_parameters(self) -> list[Parameter]:
        """Return the parameters that games have been played with here, if any have."""
        settings = self.settings_played_under()
        lines = [settings[PARAMETER_SETTING + name] for name in _parameter_names(settings)]
        try:
            return list(map(parse_line, lines))
        except (ValueError, csv.Error) as error:
            raise InputError(f"{self.settings_file} is damaged: {error}") from None

    def save(self, iteration: Iteration) -> None:
        self.append(_row([*iteration[:-1], *iteration.values]))

    def saved_iterations(self) -> Iterator[Iteration]:
        parameter_count = len(self.saved_names())
        for number, line in enumerate(read_lines(self.journal_file), 1):
            if number > 1 and line.strip():
                try:
                    yield _parse(line, parameter_count)
                except ValueError:
                    raise InputError(f"{self.journal_file}:{number}: a damaged line") from None

    def _heading(self, settings: Settings) -> str:
        return _row([*COUNT_COLUMNS, *map(_as_text, _parameter_names(settings))])

    def _refuse_changes(self, settings: Settings) -> None:
        super()._refuse_changes(settings)
        if self.saved_names() != _parameter_names(settings):
            raise InputError(f"{self.path} holds a run with the parameters in another order")

    def _has_begun(self) -> bool:
        if not (has_begun := super()._has_begun()) and self.result_file.exists():
            raise InputError(f"{self.journal_file} is empty; restore it, or choose another --out")
        return has_begun


def _parameter_names(settings: Settings) -> list[str]:
    keys = (key for key in settings if key.startswith(PARAMETER_SETTING))
    return [key.removeprefix(PARAMETER_SETTING) for key in keys]


def _as_text(cell: str) -> str:
    """Mark a cell as text where a spreadsheet would run it as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell


def _row(fields: Sequence[object]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(fields)
    return text.getvalue()


def _parse(line: str, parameter_count: int) -> Iteration:
    number, wins, draws, losses, *rest = line.split(",")
    values = list(map(float, rest))
    if len(values) != parameter_count or not all(map(math.isfinite, values)):
        raise ValueError(line)
    return Iteration(int(number), int(wins), int(draws), int(losses), values)

"""An SPSA folder. `iterations.csv` is the only record of play; the results are derived from it."""

import contextlib
import csv
import io
import json
import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from core.errors import InputError
from lab.files import read_lines, read_text, replace_file
from lab.locks import sole_user
from lab.resuming import refuse_changes

FORMAT = 1
COUNT_COLUMNS = ("iteration", "wins", "draws", "losses")


class Iteration(NamedTuple):
    number: int
    wins: int  # of the plus side
    draws: int
    losses: int
    values: list[float]  # afterwards


class SpsaFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.tuned_file = path / "tuned.txt"
        self.report_file = path / "report.html"
        self._settings_file = path / "spsa.json"
        self._log_file = path / "iterations.csv"

    @contextlib.contextmanager
    def claimed(self, settings: dict[str, str], names: Sequence[str]) -> Iterator[list[Iteration]]:
        """The iterations so far, if they had the same settings. Other runs are kept out."""
        with sole_user(self.path, "another run is using this folder"):
            yield self._begin(settings, names)

    def saved_names(self) -> list[str]:
        """The names of the parameters in the run that is saved here, if there is one."""
        lines = read_lines(self._log_file) if self._log_file.is_file() else []
        return next(csv.reader(lines), [])[len(COUNT_COLUMNS) :]

    def save(self, iteration: Iteration) -> None:
        with self._log_file.open("ab") as file:
            file.write(_row([*iteration[:-1], *iteration.values]).encode())
            file.flush()
            os.fsync(file.fileno())

    def saved_iterations(self, parameter_count: int) -> list[Iteration]:
        iterations = []
        for number, line in enumerate(read_lines(self._log_file), 1):
            if number > 1 and line.strip():
                try:
                    iterations.append(_parse(line, parameter_count))
                except ValueError:
                    raise InputError(f"{self._log_file}:{number}: this line is damaged") from None
        return iterations

    def _begin(self, settings: dict[str, str], names: Sequence[str]) -> list[Iteration]:
        if self._settings_file.exists():
            before = self._saved_settings()
            if self._drop_partial_line() > 1:
                refuse_changes(self.path, before, settings)
                order = [name for name in before if name in settings]
                if order != list(settings):
                    raise InputError(
                        f"{self.path} holds a run with the parameters in another order"
                    )
                return self.saved_iterations(len(names))
            if self.tuned_file.exists():
                raise InputError(f"{self._log_file} is lost; restore it, or choose another --out")
        else:
            for file in (self._log_file, self.tuned_file, self.report_file):
                if file.exists():
                    raise InputError(f"{file} is not from taipan spsa; choose another --out")
        content = {"format": FORMAT, "settings": settings}
        replace_file(self._settings_file, json.dumps(content, indent=2) + "\n")
        replace_file(self._log_file, _row([*COUNT_COLUMNS, *names]))
        return []

    def _saved_settings(self) -> dict[str, str]:
        text = read_text(self._settings_file)
        try:
            saved = json.loads(text)
            version = int(saved["format"])
            if version <= FORMAT:
                return dict(saved["settings"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self._settings_file} is damaged: {error!r}") from error
        raise InputError(f"{self.path} has format {version}, newer than this Taipan's {FORMAT}")

    def _drop_partial_line(self) -> int:
        """A power cut can leave one; it is played again. Returns the number of whole lines."""
        self._log_file.touch()
        content = self._log_file.read_bytes()
        os.truncate(self._log_file, max(content.rfind(b"\n"), content.rfind(b"\r")) + 1)
        return len(self._log_file.read_bytes().splitlines())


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

"""The folder of a long run, which can be stopped at any moment and resumed.

It holds the run's settings and one journal, to which whole records are appended. The journal
is the only account of play: every other file is derived from it, and can be written again.
"""

import codecs
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from core.errors import InputError, refuse_newer_format
from lab.files import read_lines, read_text, replace_file
from lab.locks import acquire
from lab.outputs import require_writable
from lab.progress import warn
from lab.resuming import refuse_changes

FORMAT = 1
LONGEST_RECORD_BYTES = 2**20

Settings = dict[str, str]


class RunFolder:
    command: str
    journal_name: str
    result_name: str
    record_mark: bytes  # occurs once in each record
    end_of_record: re.Pattern[bytes]

    def __init__(self, path: Path) -> None:
        self.path = path
        self.journal_file = path / self.journal_name
        self.result_file = path / self.result_name
        self.report_file = path / "report.html"
        self.settings_file = path / f"{self.command}.json"

    @contextmanager
    def claimed(
        self, settings: Settings, inputs: Iterable[str | Path | None] = (), **notes: Settings
    ) -> Iterator[None]:
        """Keep other runs out, and start a run or check that the one here is the same.

        `inputs` are the files that the run reads, and so must not write. `notes` are saved
        beside the settings of a new run, and may differ later.
        """
        if self.path.is_file():
            raise InputError(f"--out {self.path} is a file, not a folder")
        paths = [Path(file) for file in inputs if file]
        for file in (self.journal_file, self.result_file, self.report_file, self.settings_file):
            require_writable(file, force=True, inputs=paths)
        with acquire(self.path / ".lock", f"{self.path}: another {self.command} is running there"):
            if self._has_begun():
                self._refuse_changes(settings)
            else:
                self.save_settings(settings, **notes)
                replace_file(self.journal_file, self._heading(settings))
            try:
                yield
            except KeyboardInterrupt:
                print("Stopped. The same command goes on from here.", file=sys.stderr)
                raise

    def save_settings(self, settings: Settings, **notes: Settings) -> None:
        content = {"format": FORMAT, "settings": settings, **notes}
        replace_file(self.settings_file, json.dumps(content, indent=2) + "\n")

    def saved(self, part: str = "settings", optional: bool = False) -> Settings:
        """Return the run's settings, or one of its notes."""
        try:
            content = json.loads(read_text(self.settings_file))
            refuse_newer_format(int(content["format"]), FORMAT, self.settings_file)
            found = dict(content.get(part, {}) if optional else content[part])
            return {name: str(value) for name, value in found.items()}
        except InputError:
            raise
        except (ValueError, KeyError, TypeError, OverflowError) as error:
            raise InputError(f"{self.settings_file} is damaged: {error!r}") from error

    def settings_played_under(self) -> Settings:
        """Return the saved settings if anything has been played here, and else none."""
        if not (self.settings_file.is_file() and self.journal_file.is_file()):
            return {}
        settings = self.saved()
        has_records = self.journal_file.stat().st_size > len(self._heading(settings).encode())
        return settings if has_records else {}

    def append(self, record: str) -> None:
        with self.journal_file.open("ab") as file:
            file.write(record.encode(errors="replace"))
            file.flush()
            os.fsync(file.fileno())

    def _heading(self, settings: Settings) -> str:
        """Return what a new journal starts with."""
        return ""

    def _refuse_changes(self, settings: Settings) -> None:
        refuse_changes(self.path, self.saved(), settings)

    def _has_begun(self) -> bool:
        """Tell whether anything has been played here. Files that would be lost are refused."""
        found = [file for file in (self.result_file, self.report_file) if file.exists()]
        if not self.settings_file.exists():
            for file in filter(Path.exists, [self.journal_file, *found]):
                raise InputError(f"{file} is not from taipan {self.command}; choose another --out")
            return False
        heading = self._heading(self.saved())  # which refuses a newer format before it is touched
        if self.journal_file.exists():
            self._cut_off_partial_record()
            return any(
                islice(map(str.strip, read_lines(self.journal_file)), heading.count("\n"), None)
            )
        if found:
            raise InputError(f"{self.journal_file} is missing; restore it, or choose another --out")
        return False

    def _cut_off_partial_record(self) -> None:
        """Remove what a power cut or a full disk has left of a record, which is played again."""
        with self.journal_file.open("r+b") as file:
            start = file.seek(max(file.seek(0, os.SEEK_END) - LONGEST_RECORD_BYTES, 0))
            tail = file.read()
            end = max((found.end() for found in self.end_of_record.finditer(tail)), default=0)
            if not _is_utf8(tail[tail.find(b"\n") + 1 :] if start else tail):
                cure = "save it as plain text in UTF-8 to go on"
                raise InputError(f"{self.journal_file} is no longer as it was written; {cure}")
            if (start and not end) or tail.count(self.record_mark, end) > 1:
                raise InputError(f"{self.journal_file} was rewritten by another program")
            if tail[end:].strip():
                with (self.path / "cut-off.txt").open("ab") as kept:  # it may be the user's own
                    kept.write(tail[end:] + b"\n")
                warn(f"{self.journal_file} ends in part of a record, now moved to {kept.name}")
                file.truncate(start + end)


def _is_utf8(tail: bytes) -> bool:
    """Tell whether records can be appended to this. A power cut may leave zeros at its end."""
    try:
        return "\0" not in codecs.getincrementaldecoder("utf-8")().decode(tail.rstrip(b"\0"))
    except UnicodeDecodeError:
        return False

"""The notes by which a watcher finds a running match, in the match's `.live` folder."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.errors import refuse_newer_format

FORMAT = 1
LOOPBACK = "127.0.0.1"


class LiveNotes:
    """The runner's note names its process, and each local worker's the port of its feed."""

    def __init__(self, match_folder: Path) -> None:
        self._folder = match_folder / ".live"

    def leave(self, name: str, **content: float) -> None:
        self._folder.mkdir(exist_ok=True)
        text = json.dumps({"format": FORMAT, **content})
        (self._folder / f"{name}.json").write_text(text, encoding="utf-8")

    def read(self, name: str) -> dict[str, Any]:
        """Return what a note says, or nothing if it is gone or not yet whole."""
        path = self._folder / f"{name}.json"
        try:
            note = dict(json.loads(path.read_bytes()))
            version = int(note["format"])
        except (OSError, ValueError, KeyError, TypeError):
            return {}
        refuse_newer_format(version, FORMAT, path)
        return note

    def workers(self) -> list[str]:
        return sorted(path.stem for path in self._folder.glob("worker-*.json"))

    def remove(self) -> None:
        with suppress(OSError):
            for name in ["runner", *self.workers()]:
                (self._folder / f"{name}.json").unlink(missing_ok=True)
            self._folder.rmdir()

"""A match folder. `games.pgn` is the only record of play; the results are derived from it."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from core.errors import InputError
from lab.files import read_lines, read_text, replace_file
from lab.locks import sole_user
from lab.progress import warn
from lab.resuming import refuse_changes
from lab.stats.pgn import PgnGame, split_games

FORMAT = 1
END_OF_GAME = re.compile(rb"\}\s+(?:1-0|0-1|1/2-1/2)(?=\s|\Z)\s*")
LONGEST_GAME_BYTES = 2**20


class MatchFolder:
    """As a context manager, it keeps other runs out."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.games_file = path / "games.pgn"
        self.result_file = path / "result.json"
        self.report_file = path / "report.html"
        self._settings_file = path / "match.json"
        self._held = ExitStack()

    def __enter__(self) -> Self:
        self._held.enter_context(sole_user(self.path, "another match is running in this folder"))
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()

    def begin(self, settings: dict[str, str], programs: dict[str, str]) -> None:
        """Start a match, or make sure that the one here is the same and ready to go on."""
        if self._settings_file.exists():
            saved = self._saved()
            has_results = self.result_file.exists() or self.report_file.exists()
            if has_results and not self.games_file.exists():
                raise InputError(f"{self.games_file} is missing; restore it, or use another --out")
            self._drop_partial_game()
            if self.games_file.stat().st_size:
                refuse_changes(self.path, saved["settings"], settings)
                for name, checksum in programs.items():
                    if saved["programs"].get(name) != checksum:
                        warn(f"the program of {name} has changed since this match began")
                return
        else:
            for file in (self.games_file, self.result_file, self.report_file):
                if file.exists():
                    raise InputError(f"{file} is not from a Taipan match; choose another --out")
        content = {"format": FORMAT, "settings": settings, "programs": programs}
        replace_file(self._settings_file, json.dumps(content, indent=2) + "\n")
        self.games_file.touch()

    def saved_settings(self) -> dict[str, str]:
        return self._saved()["settings"]

    def saved_games(self) -> Iterator[PgnGame]:
        return split_games(read_lines(self.games_file))

    def save_game(self, pgn: str) -> None:
        with self.games_file.open("ab") as file:
            file.write(pgn.encode(errors="replace"))
            file.flush()
            os.fsync(file.fileno())

    def save_log(self, place: int, name: str, text: str) -> None:
        safe_name = re.sub(r"[^\w.-]+", "_", name)[:40]
        path = self.path / "logs" / f"{place}-{safe_name}.log"
        path.parent.mkdir(exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(text)

    def _saved(self) -> dict[str, dict[str, str]]:
        try:
            saved = dict(json.loads(read_text(self._settings_file)))
            version = int(saved["format"])
            if version <= FORMAT:
                return {
                    part: {name: str(value) for name, value in dict(saved[part]).items()}
                    for part in ("settings", "programs")
                }
        except InputError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(f"{self._settings_file} is damaged: {error!r}") from error
        raise InputError(f"{self.path} has format {version}, newer than this Taipan's {FORMAT}")

    def _drop_partial_game(self) -> None:
        """A power cut or a full disk can leave part of a game at the end. It is played again."""
        self.games_file.touch()
        with self.games_file.open("r+b") as file:
            start = file.seek(max(file.seek(0, os.SEEK_END) - LONGEST_GAME_BYTES, 0))
            tail = file.read()
            end = max((found.end() for found in END_OF_GAME.finditer(tail)), default=0)
            if (start and not end) or tail.count(b"\n[Round ", end) > 1:
                raise InputError(f"{self.games_file} was rewritten by another program")
            if tail[end:].strip():
                with (self.path / "cut-off.txt").open("ab") as kept:  # it may be the user's own
                    kept.write(tail[end:] + b"\n")
                warn(f"{self.games_file} ends in part of a game, now moved to {kept.name}")
                file.truncate(start + end)
            if end and not tail[:end].endswith((b"\n\n", b"\n\r\n")):
                file.seek(start + end)
                file.write(b"\n\n")

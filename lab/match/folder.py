"""The folder of a match, whose journal is `games.pgn`."""

import itertools
import re
from collections.abc import Iterator

from core.errors import InputError
from lab.files import read_lines
from lab.formats.pgn import PgnGame, split_games
from lab.match.plan import JOINED_SETTING, SPRT_SETTINGS
from lab.resuming import refuse_changes
from lab.run_folder import RunFolder, Settings

ENGINE_COUNT = "number of engines"
OF_AN_ENGINE = re.compile(r"engine (\d+) ")
ENGINES_NAME = re.compile(r"engine \d+ name")


class MatchFolder(RunFolder):
    command, journal_name, result_name = "match", "games.pgn", "result.json"
    record_mark = b"[Round "
    end_of_record = re.compile(rb"\}\s+(?:1-0|0-1|1/2-1/2)(?=\s|\Z)\s*")

    @property
    def has_settings(self) -> bool:
        return self.settings_file.is_file()

    def saved_names(self) -> list[str]:
        """Return the engines' names by their places, or none if no match has begun here."""
        settings = self.saved() if self.has_settings else {}
        keys = (f"engine {place} name" for place in itertools.count(1))
        return [settings[key] for key in itertools.takewhile(settings.__contains__, keys)]

    def saved_games(self) -> Iterator[PgnGame]:
        return split_games(read_lines(self.journal_file))

    def save_game(self, pgn: str) -> None:
        with self.journal_file.open("rb") as file:  # an editor may have trimmed the blank line
            file.seek(max(self.journal_file.stat().st_size - 3, 0))
            ending = file.read()
        is_set_apart = not ending or ending.endswith((b"\n\n", b"\n\r\n"))
        self.append(pgn if is_set_apart else f"\n\n{pgn}")

    def save_log(self, place: int, name: str, text: str) -> None:
        safe_name = re.sub(r"[^\w.-]+", "_", name)[:40]
        path = self.path / "logs" / f"{place}-{safe_name}.log"
        path.parent.mkdir(exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(text)

    def _refuse_changes(self, settings: Settings) -> None:
        """Allow a match to gain engines and an SPRT, and nothing else."""
        before = {name: it for name, it in self.saved().items() if not JOINED_SETTING.match(name)}
        engines, now = len(self.saved_names()), dict(settings)
        for name in settings:
            place = OF_AN_ENGINE.match(name)
            is_new_test = name in SPRT_SETTINGS and "--sprt" not in before
            if is_new_test or (place and int(place[1]) > engines):
                del now[name]
        now[ENGINE_COUNT] = str(min(int(now[ENGINE_COUNT]), engines))
        changed = [name for name in before | now if before.get(name) != now.get(name)]
        if changed and all(name in before and ENGINES_NAME.fullmatch(name) for name in changed):
            raise InputError(
                f"{self.path}: {changed[0]} was {before[changed[0]]}, is now {now[changed[0]]}; "
                "give --out alone to go on under the former name, or choose another --out"
            )
        refuse_changes(self.path, before, now)

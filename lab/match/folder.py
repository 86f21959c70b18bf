"""The folder of a match, whose journal is `games.pgn`."""

import re
from collections.abc import Iterator

from lab.files import read_lines
from lab.formats.pgn import PgnGame, split_games
from lab.run_folder import RunFolder


class MatchFolder(RunFolder):
    command, journal_name, result_name = "match", "games.pgn", "result.json"
    record_mark = b"[Round "
    end_of_record = re.compile(rb"\}\s+(?:1-0|0-1|1/2-1/2)(?=\s|\Z)\s*")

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

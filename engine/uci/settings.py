"""What `setoption` does to the engine."""

import re
from pathlib import Path

from books import BOOK
from core.errors import InputError
from engine.book import Book
from engine.engine import Engine
from engine.uci.dialogue import Dialogue
from engine.uci.options import OPTIONS, TUNABLES, Value, find_option

NAME_AND_VALUE = re.compile(r"(?:^|\s)name\s(.*?)(?:\svalue(?:\s(.*))?)?$", re.I | re.S | re.A)
FILE_OPTIONS = ("EvalFile", "BookFile", "SyzygyPath")


class Settings:
    def __init__(self, engine: Engine, dialogue: Dialogue) -> None:
        self._engine, self._dialogue = engine, dialogue
        self._values = {option.name: option.default for option in OPTIONS + TUNABLES}
        self._file_versions: dict[str, object] = {}

    def is_on(self, name: str) -> bool:
        return bool(self._values[name])

    def set(self, arguments: str) -> None:
        """Set an option. A refused value leaves the old one, and an unchanged one costs nothing."""
        if not (words := NAME_AND_VALUE.search(arguments)):
            raise InputError("expected: setoption name NAME value VALUE")
        option = find_option(words[1])
        try:
            value = option.read((words[2] or "").strip())
            version = file_version(str(value)) if option.name in FILE_OPTIONS else None
            is_same = (value, version) == (
                self._values[option.name],
                self._file_versions.get(option.name),
            )
            if option.kind == "button" or not is_same:
                self._apply(option.name, value)
        except InputError as error:
            raise InputError(f"{option.name}: {error}") from None
        self._values[option.name], self._file_versions[option.name] = value, version

    def _apply(self, name: str, value: Value) -> None:
        """Pass a value on to the engine. Options not named here are looked up when needed."""
        engine, values = self._engine, self._values | {name: value}
        match name:
            case "Hash":
                engine.set_hash(int(value))
            case "Clear Hash":
                engine.new_game()
            case "Threads":
                engine.threads = int(value)
            case "MultiPV":
                engine.multipv = int(value)
            case "Move Overhead":
                engine.move_overhead_ms = int(value)
            case "UCI_LimitStrength" | "UCI_Elo":
                engine.set_strength(int(values["UCI_Elo"]) if values["UCI_LimitStrength"] else None)
            case "BookDepth":
                engine.book_depth = int(value)
            case "OwnBook" | "BookFile":
                path = Path(str(values["BookFile"] or BOOK))
                if name == "BookFile":
                    Book(path)  # a bad file is refused even while the book is off
                engine.set_book(path if values["OwnBook"] else None)
            case "SyzygyPath":
                for problem in engine.set_tablebases(str(value)):
                    self._dialogue.note(f"SyzygyPath: {problem}")
            case "SyzygyProbeDepth" | "SyzygyProbeLimit" | "Syzygy50MoveRule":
                engine.set_tablebase_use(
                    probe_depth=int(values["SyzygyProbeDepth"]),
                    probe_limit=int(values["SyzygyProbeLimit"]),
                    fifty_move_rule=bool(values["Syzygy50MoveRule"]),
                )
            case "EvalFile" if value:
                engine.set_evaluation(Path(str(value)))
            case "Evaluation" | "EvalFile" if not values["EvalFile"]:
                engine.set_evaluation(str(values["Evaluation"]))
            case "Debug Log File":
                self._dialogue.log_to(str(value))
            case _ if hasattr(engine.tunables, name):
                setattr(engine.tunables, name, value)


def file_version(path: str) -> tuple[int, int] | None:
    """Return the file's time and size, so that naming an edited file again reads it again."""
    try:
        status = Path(path).stat() if path else None
    except (OSError, ValueError):
        return None
    return (status.st_mtime_ns, status.st_size) if status else None

"""The ENGINE argument of the commands: which program to run, and how."""

import os
import re
import shutil
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import uci_main
from core.errors import InputError
from lab.uci.limits import SECONDS, GoLimits

SELF = "self"
KEYS = ("cmd", "arg", "dir", "name", "option.NAME", "tc", "st", "nodes", "depth")
DEBIAN_GAMES_FOLDERS = ("/usr/games", "/usr/local/games")
# Options that name something to read, unlike a log or a learning file, which the engine changes.
INPUT_FILE_OPTION = re.compile(r"eval|net|nnue|weight|param|book", re.IGNORECASE)
# An apostrophe quotes only where a name could begin, so that the one in O'Brien is a letter.
WORD_PART = r"""  "([^"]*)"  |  (?<![^\s=./\\]) '(.*?)' (?!\w)  |  ([^\s"'] | (?<=[^\s=./\\])')  """
WORD = re.compile(rf"(?:{WORD_PART})+ | (?P<open_quote>\S)", re.VERBOSE)


@dataclass(frozen=True)
class EngineSpec:
    """A spec keeps paths as typed, so that another machine can look for the program itself."""

    program: str = SELF
    arguments: tuple[str, ...] = ()
    folder: str = ""
    name: str = ""
    options: dict[str, str] = field(default_factory=dict)
    limits: GoLimits = field(default_factory=GoLimits)
    origin: str = field(default_factory=os.getcwd)  # where relative paths start
    files: dict[str, str] = field(default_factory=dict)  # by option, full paths of what must travel

    @property
    def label(self) -> str:
        return self.name or self.program

    def working_folder(self) -> Path | None:
        folder = self._locate("")
        if folder.is_dir():
            return folder
        if self.folder:
            raise InputError(f"{self.label}: there is no folder {self.folder}")
        return None

    def command(self) -> list[str]:
        """Return the command line that starts the engine on this machine."""
        if self.program == SELF:
            return [sys.executable, uci_main.__file__, *self.arguments]
        places = [self._locate(self.program), Path(self.origin, self.program)]
        on_path = [self.program, *(Path(games, self.program) for games in DEBIAN_GAMES_FOLDERS)]
        for candidate in map(str, [*places, *on_path]):
            if found := shutil.which(candidate):
                return [str(Path(found).absolute()), *self.arguments]
        if any(map(os.path.isfile, places)):
            raise InputError(f"engine {self.program} is not an executable program")
        hint = " (its arguments go in arg=)" if " " in self.program else ""
        raise InputError(f"engine {self.program} was not found{hint}")

    def with_files_found(self) -> "EngineSpec":
        """Note which options name a parameter file, network or book on this machine."""
        files = {
            name: str(self._locate(value))
            for name, value in self.options.items()
            if INPUT_FILE_OPTION.search(name) and self._locate(value).is_file()
        }
        return replace(self, files=files)

    def with_limits(self, general: GoLimits, default: GoLimits) -> "EngineSpec":
        """Add the command's limits to the engine's own, or the default if there are none."""
        limits = self.limits.over(general)
        if not (limits := limits or limits.over(default)):
            raise InputError(f"{self.label} has no clock, so it needs nodes, depth or a fixed time")
        return replace(self, limits=limits)

    def _locate(self, typed: str) -> Path:
        return Path(self.origin, *map(os.path.expanduser, (self.folder, typed)))


def parse_engine(text: str, each: str = "") -> EngineSpec:
    """Read `self`, a program, or words such as `cmd=stockfish option.Hash=64`.

    The words in `each` count too, unless the engine has its own of that kind.
    """
    if not text.strip() or re.search(r"[\r\n\0]", text + each):
        raise InputError(f"an engine is one line of text, not {f'{text} {each}'.strip(' ')!r}")
    try:
        is_program = "=" not in text or shutil.which(text)
        words = ["cmd=" + text.strip().strip('"')] if is_program else _split(text)
        if "=" not in words[0] and not words[0].startswith("option."):
            words[0] = f"cmd={words[0]}"
        own = set(map(_kind, words)) - {"arg"}
        words += [word for word in _split(each) if _kind(word) not in own]
        return _from_words(words).with_files_found()
    except ValueError as error:
        raise InputError(f"engine {text!r}{each and f' with --each {each!r}'}: {error}") from error


def _kind(word: str) -> str:
    key = word.partition("=")[0].lower()
    return "tc" if key == "st" else key


def _split(text: str) -> list[str]:
    """Split at spaces outside quotes. Unlike in a shell, backslashes and # belong to the words."""
    words = []
    for word in WORD.finditer(text):
        if word["open_quote"]:
            raise ValueError(f"the quotation that opens with {word[0]} is not closed")
        words.append("".join(map("".join, re.findall(WORD_PART, word[0], re.VERBOSE))))
    return words


def _from_words(words: list[str]) -> EngineSpec:
    arguments, options = [], {}
    values: dict[str, str] = {}
    for word in words:
        key, equals, value = word.partition("=")
        if not equals:
            raise ValueError(f"{word!r} is not KEY=VALUE; put quotes around words with spaces")
        if key.lower().startswith("option."):
            options[key[len("option.") :]] = value
        elif (key := key.lower()) == "arg":
            arguments.append(value)
        elif key in values:
            raise ValueError(f"{key}= is given twice")
        elif key in KEYS and value:
            values[key] = value
        elif key in KEYS:
            raise ValueError(f"{key}= needs a value")
        elif word != "proto=uci":
            raise ValueError(f"unknown word {key}=; known are {'=, '.join(KEYS)}=")
    return EngineSpec(
        program=values.get("cmd", SELF),
        arguments=tuple(arguments),
        folder=values.get("dir", ""),
        name=values.get("name", ""),
        options=options,
        limits=_limits(values),
    )


def _limits(values: dict[str, str]) -> GoLimits:
    def positive(key: str, pattern: str = r"\d{1,15}", scale: int = 1) -> int | None:
        if key not in values:
            return None
        if not re.fullmatch(pattern, values[key]) or float(values[key]) * scale < 1:
            raise ValueError(f"{key}= needs a positive number, not {values[key]!r}")
        return round(float(values[key]) * scale)

    movetime = positive("st", SECONDS, scale=1000)
    return GoLimits.parse(values.get("tc"), movetime, positive("nodes"), positive("depth"))

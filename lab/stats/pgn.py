"""Streams PGN without replaying the moves, which would take fifty times as long."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

TAG = re.compile(r'\[\s*(\w+)\s*"(.*?)"\s*\](?=\s*(?:$|[\[;{*\d]))')
ESCAPED = re.compile(r'\\(["\\])')
FIRST_MOVE_NUMBER = re.compile(r"1\.(?!\.)")
COMMENT = re.compile(r"\{[^}]*\}?")
COMMENT_OR_BRACKET = re.compile(r"(\{[^}]*\}?|;.*|[()])")
RESULTS = ("1-0", "0-1", "1/2-1/2", "½-½", "*")
PUNCTUATION = str.maketrans(".…$!?*", "      ")
ANNOTATED_MOVE = re.compile(
    r"""
    ([a-hKQRBNO][-\w=+\#:]+ | 0-0[-0+\#]* | --) [!?\s]* (?:\$\d+\s*)*
    (?: \{ \s* (?: ([-+]?M?\d+(?:\.\d+)?) / (\d{1,9}) [,\s]* )? (?: (\d+(?:\.\d+)?) s )? ([^}]*) )?
    | \{ [^}]*
    """,
    re.VERBOSE,
)

# The move, and from its comment the score, depth, seconds and the rest; "" for what is absent.
AnnotatedMove = tuple[str, str, str, str, str]


@dataclass(frozen=True, slots=True)
class PgnGame:
    tags: dict[str, str]  # by name in lower case
    movetext: str
    line: int  # where the game starts in its file

    @property
    def result(self) -> str:
        result = self.tags.get("result", "").replace(" ", "")
        if result not in RESULTS:
            result = next(filter(self.movetext.endswith, RESULTS), "*")
        return result.replace("½", "1/2")

    @property
    def black_starts(self) -> bool:
        return self.tags.get("fen", "").split()[1:2] == ["b"]

    def annotated_moves(self) -> list[AnnotatedMove]:
        """The main line, with comments read as match runners write them: {+0.31/15 1.321s}."""
        return [move for move in ANNOTATED_MOVE.findall(self._main_line()) if move[0]]

    def move_words(self) -> list[str]:
        """Every word of the main line that should be a move, whether or not it looks like one."""
        text = COMMENT.sub(" ", self._main_line()).replace("e.p.", "").translate(PUNCTUATION)
        return [word for word in text.split() if not word.isdigit() and word not in RESULTS]

    def last_comment(self) -> str:
        """The comment after the last move, if there is one."""
        comment, closed, after = self.movetext.rpartition("{")[2].partition("}")
        return " ".join(comment.split()) if closed and after.strip() in ("", *RESULTS) else ""

    def _main_line(self) -> str:
        if "(" not in self.movetext and ";" not in self.movetext:
            return self.movetext
        kept, depth = [], 0
        for part in COMMENT_OR_BRACKET.split(self.movetext):
            if part in ("(", ")"):
                depth = depth + 1 if part == "(" else max(depth - 1, 0)
            elif not depth and not part.startswith(";"):
                kept.append(part)
        return " ".join(kept)


def split_games(lines: Iterable[str]) -> Iterator[PgnGame]:
    """Blank lines mean nothing here, since programs disagree on where they go."""
    tags: dict[str, str] = {}
    movetext: list[str] = []
    start = 1
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or line[0] == "%" or (line[0] in ";#" and not movetext):
            continue
        if line[0] == "[" and (found := list(TAG.finditer(line))):
            begins_game = bool(movetext) or found[0][1].lower() in tags
            line = line[found[-1].end() :].strip()
        else:
            found = []
            begins_game = not tags and _begins_game_without_tags(line, movetext)
        if begins_game:
            yield PgnGame(tags, "\n".join(movetext), start)
            tags, movetext = {}, []
        if not tags and not movetext:
            start = number
        for tag in found:
            tags[tag[1].lower()] = ESCAPED.sub(r"\1", tag[2]).strip()
        if line and (not found or line[0] != ";"):
            movetext.append(line)
    if tags or movetext:
        yield PgnGame(tags, "\n".join(movetext), start)


def _begins_game_without_tags(line: str, earlier_lines: list[str]) -> bool:
    if not earlier_lines or not FIRST_MOVE_NUMBER.match(line):
        return False
    earlier = "".join(earlier_lines)
    return earlier.count("{") <= earlier.count("}") and earlier.count("(") <= earlier.count(")")

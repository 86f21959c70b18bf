"""Streams PGN without replaying the moves, which would take fifty times as long."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter

import chess

from core.fen import board_from_fen
from lab.formats.epd import POSITION
from lab.formats.moves import parse_move

PLAIN_TAG = re.compile(r'\[(\w++) "([^"\\]*+)"\]')
ESCAPED_TAG = re.compile(r'\[(\w++) "((?:[^"\\]|\\.)*+)"\]')
TAG = re.compile(r'\[\s*(\w+)\s*"(.*?)"\s*\](?=\s*(?:$|[\[;{*\d]))')
ESCAPED = re.compile(r'\\(["\\])')
FIRST_MOVE_NUMBER = re.compile(r"1\.(?!\.)")
START_OF_MOVES = re.compile(r"\d+\s*\.|\{|N?[a-h][1-8]")
COMMENT = re.compile(r"\{[^}]*\}?")
COMMENT_OR_BRACKET = re.compile(r"(\{[^}]*\}?|;.*|[()])")
RESULTS = ("1-0", "0-1", "1/2-1/2", "½-½", "*")
START_OF_GAME = re.compile(r'\s*(\[\s*\w+\s*"|1\s*\.\s*N?[a-h][1-8])')
STANDARD_NAMES = ("", "standard", "chess", "normal", "from position")
CHESS960_NAMES = ("chess960", "chess 960", "fischerandom", "fischerrandom", "fischer random")
WHITES_HALF_POINTS = {"0-1": 0, "1/2-1/2": 1, "1-0": 2}
PUNCTUATION = str.maketrans(".…$!?*", "      ")
# Most of the time of `stats` goes here: (?:x|) is faster than (?:x)?, and *+ never backtracks.
ANNOTATED_MOVE = re.compile(
    r"""
    ([a-hKQRBNO][-\w=+\#:]++ | --) [!?\s$\d]*+
    (?: \{ \s*+ (?: ([-+M\d.]++) / (\d{1,9}+) [,\s]*+ |) (?: (\d++\.?+\d*+) s |) ([^}]*+) |)
    [}\s\d.]*+
    | (?=\{) [^}]*+
    """,
    re.VERBOSE | re.ASCII,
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
        text = self._main_line().replace("0-0-0", "O-O-O").replace("0-0", "O-O")
        return list(filter(itemgetter(0), ANNOTATED_MOVE.findall(text)))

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


def starting_board(game: PgnGame) -> chess.Board:
    """Set up the game's first position. Raises ValueError."""
    variant = game.tags.get("variant", "").lower()
    if variant not in STANDARD_NAMES + CHESS960_NAMES:
        raise ValueError(f"the variant {variant[:20]!r} is not chess")
    return board_from_fen(game.tags.get("fen") or chess.STARTING_FEN, variant in CHESS960_NAMES)


def play_through(board: chess.Board, words: Iterable[str]) -> Iterator[chess.Move]:
    """Yield each move while the board stands before it, and then play it. Raises ValueError."""
    for word in words:
        yield (move := parse_move(board, word))
        board.push(move)


def is_pgn(lines: Iterable[str]) -> bool:
    """Tell whether a game begins in these lines before any of them holds a bare position."""
    telling = (line for line in lines if POSITION.match(line) or START_OF_GAME.match(line))
    return bool(START_OF_GAME.match(next(telling, "")))


def split_games(lines: Iterable[str]) -> Iterator[PgnGame]:
    """Blank lines mean nothing here, since programs disagree on where they go."""
    tags: dict[str, str] = {}
    movetext: list[str] = []
    start = 1
    for number, line in enumerate(map(str.strip, lines), 1):
        if not line or (line[0] in "%;#" and (line[0] == "%" or not movetext)):
            continue
        if tags and line[0] != "[":
            movetext.append(line)
            continue
        found, rest = _tags_in(line)
        if found:
            if tags and movetext and not _has_moves(movetext):
                movetext = []  # a damaged tag, which must not part a game from its moves
            begins_game = bool(movetext) or found[0][0] in tags
        else:
            begins_game = not tags and _begins_game_without_tags(line, movetext)
        if begins_game:
            yield PgnGame(tags, "\n".join(movetext), start)
            tags, movetext = {}, []
        if not tags and not movetext:
            start = number
        tags.update(found)
        if rest:
            movetext.append(rest)
    if tags or movetext:
        yield PgnGame(tags, "\n".join(movetext), start)


def _tags_in(line: str) -> tuple[list[tuple[str, str]], str]:
    """The tags that start a line, and the moves that follow them."""
    if plain := PLAIN_TAG.fullmatch(line):  # nearly all are, and this way is much faster
        return [(plain[1].lower(), plain[2].strip())], ""
    found = []
    while tag := ESCAPED_TAG.fullmatch(line) or TAG.match(line):
        found.append((tag[1].lower(), ESCAPED.sub(r"\1", tag[2]).strip()))
        line = line[tag.end() :].lstrip()
    return found, "" if found and line.startswith(";") else line


def _has_moves(movetext: list[str]) -> bool:
    return movetext[-1].endswith(RESULTS) or bool(START_OF_MOVES.match(movetext[0]))


def _begins_game_without_tags(line: str, earlier_lines: list[str]) -> bool:
    if not earlier_lines or not FIRST_MOVE_NUMBER.match(line):
        return False
    earlier = "".join(earlier_lines)
    return earlier.count("{") <= earlier.count("}") and earlier.count("(") <= earlier.count(")")

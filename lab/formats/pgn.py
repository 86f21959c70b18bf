"""Streams the games of a PGN file. Moves are replayed only on request, as that is slow."""

import functools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import chess

from core.errors import InputError
from core.fen import board_from_fen
from lab.files import BLOCK_SIZE, read_blocks, take
from lab.formats.moves import in_ascii, parse_move
from lab.formats.movetext import AnnotatedMoves, annotated_moves, split_words
from lab.formats.pgn_scanner import RESULT, TAG_START, Scan
from lab.formats.skips import Skips

LONGEST_GAME = 10_000_000  # characters, with tags, comments and variations
WHITES_HALF_POINTS = {"0-1": 0, "1/2-1/2": 1, "1-0": 2}
NULL_MOVES = frozenset(("--", "Z0", "0000", "@@@@", "<>", "null", "pass"))
IN_A_RESULT = str.maketrans("o=\N{FRACTION SLASH}", "0½/")  # as in 1-O and =-=
# Variant tags, in lower case and without spaces or punctuation.
STANDARD = re.compile(r"|standard(chess)?|chess|normal|classic(al)?|orthodox|fromposition")
CHESS960 = re.compile(r"(chess)?960|fischerr?andom(chess)?|d?frc|freestyle(chess)?|wildfr")

START_OF_GAME = re.compile(
    rf"""{TAG_START} | 1[ ]?\.\s*\{{
    | (?: 1[ ]?\.?\s*\S{{0,4}}?[a-h][1-8] | (?:N?[a-h][12]-?|N)?[a-h][34]\b ) (?!\w*/)""",
    re.VERBOSE,
)
BETWEEN_GAMES = re.compile(rf"\s+ | (?:[%;\#]|//).* | \{{[^{{}}]*+\}} | {RESULT}", re.VERBOSE)
STRAY_TEXT = re.compile(r".[^\[\n]*")
PLACEMENT = re.compile(r"(?:/\w{1,8}){7}")


@dataclass(slots=True)
class PgnGame:
    tags: dict[str, str]  # by name in lower case
    movetext: str  # the main line with its comments, on one line and without the result
    result: str  # "1-0", "0-1", "1/2-1/2" or "*"
    line: int  # where the game starts in its file
    flaws: Skips  # of that file
    text: str  # the whole game, as the file has it

    @property
    def black_starts(self) -> bool:
        return self.tags.get("fen", "").split()[1:2] == ["b"]

    def annotated_moves(self, with_scores: bool = True) -> AnnotatedMoves:
        """Return the moves with what their comments say of the search."""
        return annotated_moves(self.movetext, self.black_starts, with_scores)

    def move_words(self) -> list[str]:
        """Return the moves that can be played, which end at the first null move."""
        words, stray_words = split_words(self.movetext)
        if stray_words:
            self.flaws.add(self.line, f"{stray_words[0][:20]!r} is no move")
        if null_moves := NULL_MOVES.intersection(words):
            self.flaws.add(self.line, "the game is read up to its null move")
            return words[: min(map(words.index, null_moves))]
        return words

    def last_comment(self) -> str:
        """Return the comment after the last move, if there is one."""
        comment, closed, after = self.movetext.rpartition("{")[2].partition("}")
        return " ".join(comment.split()) if closed and not after else ""

    def is_chess960(self) -> bool:
        """Tell by the Variant tag. Raises ValueError if that names another game than chess."""
        if not (variant := self.tags.get("variant")):
            return False
        name = re.sub(r"[\W_]", "", variant.lower())
        if not (STANDARD.fullmatch(name) or CHESS960.fullmatch(name)):
            raise ValueError(f"the variant {variant[:20]!r} is not chess")
        return not STANDARD.fullmatch(name)


def starting_board(game: PgnGame) -> chess.Board:
    """Set up the game's first position. Raises ValueError."""
    is_tagged = game.is_chess960()
    if "fen" not in game.tags:
        return chess.Board(chess960=is_tagged)
    return board_of_either_kind(game.tags["fen"], is_tagged)


def board_of_either_kind(fen: str, chess960: bool) -> chess.Board:
    """Read a FEN. Castling rights that only Chess960 explains make it Chess960 in any case."""
    board = board_from_fen(fen, chess960=True)
    return board if chess960 or board.has_chess960_castling_rights() else board_from_fen(fen)


def play_through(board: chess.Board, words: Iterable[str]) -> Iterator[chess.Move]:
    """Yield each move while the board stands before it, and then play it. Raises ValueError."""
    for word in words:
        yield (move := parse_move(board, word))
        board.push(move)


def is_pgn(head: str) -> bool:
    """Tell whether a game begins in the start of a file before any line holds a bare position."""
    for line in head.split("\n"):
        if START_OF_GAME.match(line.lstrip()):
            return True
        if PLACEMENT.search(line):
            break
    return False


def read_games(path: Path, blocks: Iterable[str] | None = None) -> Iterator[PgnGame]:
    """Stream a file's games, and then warn of its flaws. Pass its `blocks` if it is open."""
    flaws, has_games = Skips(path, "flaws"), False
    for game in split_games(read_blocks(path) if blocks is None else blocks, flaws):
        has_games = True
        yield game
    if has_games:
        flaws.warn()


def split_games(lines: Iterable[str], flaws: Skips | None = None) -> Iterator[PgnGame]:
    """Stream the games in some lines, or blocks of lines. What is passed over goes to `flaws`."""
    source, flaws = iter(lines), flaws or Skips("PGN", "flaws")
    text, at, line = "", 0, 1
    wanted, has_more = BLOCK_SIZE // 4, True  # how far to read ahead
    while True:
        if has_more and len(text) - at < wanted:
            more = take(source, wanted)
            text, at, has_more = text[at:] + more, 0, bool(more)
        if at == len(text):
            return
        if gap := BETWEEN_GAMES.match(text, at):
            end = gap.end()
        elif not START_OF_GAME.match(text, at) and (stray := STRAY_TEXT.match(text, at)):
            flaws.add(line, "text outside the games")
            end = stray.end()
        else:
            scan = Scan(text, at)
            scan.read_game()
            if scan.ran_out and has_more and len(text) - at <= LONGEST_GAME:
                wanted = len(text) - at + 1  # which doubles what is at hand
                continue
            if scan.at - at > LONGEST_GAME:
                cause = f"the game is longer than {LONGEST_GAME:,} characters"
                raise InputError(f"{flaws.path}:{line}: {cause}")
            yield _game_of(scan, at, line, flaws)
            end, wanted = scan.at + 2 * text.startswith("\n\n", scan.at), BLOCK_SIZE // 4
        line, at = line + text.count("\n", at, end), end


def _game_of(scan: Scan, start: int, line: int, flaws: Skips) -> PgnGame:
    flawed_line, text = line, scan.text[start : scan.at]
    for offset, cause in sorted(scan.flaws):
        flawed_line, start = flawed_line + scan.text.count("\n", start, offset), offset
        flaws.add(flawed_line, cause)
    tagged, marked = _result_of(scan.tags.get("result", "")[:20]), _result_of(scan.marker)
    if tagged and marked and tagged != marked:
        flaws.add(line, f"the moves end in {marked}, but the Result tag's {tagged} is taken")
    if "fen" in scan.tags and (fen := in_ascii(scan.tags.pop("fen"))) not in ("", "?", "-"):
        scan.tags["fen"] = fen
    return PgnGame(scan.tags, scan.main_line, tagged or marked or "*", line, flaws, text)


@functools.lru_cache
def _result_of(text: str) -> str | None:
    """Give a decided result its standard spelling."""
    text = "".join(text.lower().translate(IN_A_RESULT).split()).replace("draw", "½")
    if text == "*" or not re.fullmatch(RESULT, text, re.VERBOSE):
        return None
    return {"10": "1-0", "01": "0-1"}.get(text[0] + text[-1], "1/2-1/2")

"""Takes a main line apart into its moves, and reads what their comments say of the search."""

import functools
import re
from itertools import compress
from typing import Any, NamedTuple

from lab.formats.moves import in_ascii

LETTER = r"A-Za-z\u00c0-\u052f"  # so that a foreign piece letter is no pawn move
# Whatever is meant as a move, legal or not. (?:x|) is faster than (?:x)?, and *+ never backtracks.
ONE_MOVE = re.compile(
    rf"""( (?: [{LETTER}] [-A-Za-z:@]{{0,4}}+ \d (?: [-x:]?+[a-h]\d |)
               (?: (?<=[18]) (?: [=/]?+[QRBNqrbn](?![a-h\dx]) | \([QRBN]\) ) |)
             | [Oo0]-[Oo0](?:-[Oo0]|) | OOO?\b | -(?<![-+/]-)-(?![-+/]) | 0000 | @@@@
             | <> | null\b | pass\b
           ) [+\#]*+ ) [ .1-9]*+""",
    re.VERBOSE | re.ASCII,
)
# Most of the time of `stats` goes here, so it takes a move to end where its word does, and
# spells out \d and \w, which are slower.
ANNOTATED_MOVE = re.compile(
    r"""([A-Za-z] [-A-Za-z:]*+ (?: [0-9] | (?<=[-O][Oo]) ) [-A-Za-z0-9=+\#:]*+) [^{A-Za-z]*+
    (?: \{ [ ]*+
        (?: ( [-+]?+ [0-9]*+ [.M] [0-9]++ |) / ([0-9]{1,9}+) [, ]*+ |)
        (?: ([0-9]{1,9}+ \.?+ [0-9]*+) (?: s | (?(3)(?![^ ,}])|(?!)) ) |)  # Arena writes no unit
        ( [^}]*+ ) [^{A-Za-z]*+
    |)
    | \{ [^}]*+ | [A-Za-z][-A-Za-z:]*+""",
    re.VERBOSE | re.ASCII,
)
UNSCORED_MOVE = re.compile(  # the same with an empty score, which saves a string for each move
    ANNOTATED_MOVE.pattern.replace("( [-+]", "() (?: [-+]"), ANNOTATED_MOVE.flags
)
LETTERLESS_MOVE = re.compile(r"-(?:-|0(?<=0-0))")
LICHESS_MOVE = re.compile(r"([A-Za-z][-\w=+#]{1,9}+)[?!]*+ \{ (\[%[^}]{0,99}+)\}[ \d.]*+", re.ASCII)
COMMENT = re.compile(r"\{[^}]*\}?")
WORD = re.compile(rf"[{LETTER}]+")
REMARKS = ("e", "p", "ep", "N", "TN", "D", "RR", "ch", "mate")  # that are no moves, and no flaws

BOOK = re.compile(r"book(?: move)? *(?:$|,| [ \[])", re.IGNORECASE)
CCRL_BOOK = re.compile(r"\{\+0\.00/1 +0s\}")
EXPECTED_LINE = re.compile(r"\{ ?\([^(){}]*\)")  # with which CCRL and Arena begin a comment
IN_CENTIPAWNS = re.compile(r"(?:(-?\d{1,9})/(\d{1,9}))? *(?:(\d{1,9}(?:\.\d+)?)(m?)s)? *$")
TCEC_FIELD = re.compile(r"\b(d|mt|n|wv)=([^, }]{1,20})")
EVAL_COMMAND = re.compile(r"\[%eval +(\#?)([-+]?\d{1,9}(?:\.\d+)?)(?:,(\d{1,9}))? *\]")
TIME = r"(\d{1,9}):(\d\d?):(\d\d?(?:\.\d+)?)"
ELAPSED_COMMAND = re.compile(rf"\[%emt +{TIME}")
CLOCK_COMMAND = re.compile(rf"\[%clk +{TIME}")
SCORE = re.compile(r"([-+]?)(M?)(\d+(?:\.\d+)?)")

Column = list[str | None]  # with an entry for each ply, which is empty or None if it is not given


class AnnotatedMoves(NamedTuple):
    """A game's moves, with what their comments say. Columns are much faster than a tuple a move."""

    words: list[str]
    scores: Column  # of the position before, for the mover: in pawns, or M and the plies to mate
    depths: Column
    seconds: Column
    remarks: Column  # the rest of the comments


def has_moves(movetext: str) -> bool:
    return bool(ONE_MOVE.search(COMMENT.sub(" ", movetext)))


def split_words(movetext: str) -> tuple[list[str], list[str]]:
    """Return the moves, and the words that are neither moves nor annotations."""
    parts = ONE_MOVE.split(COMMENT.sub(" ", plain_text(movetext)))
    return parts[1::2], [word for word in WORD.findall(" ".join(parts[::2])) if word not in REMARKS]


def annotated_moves(movetext: str, black_starts: bool, with_scores: bool) -> AnnotatedMoves:
    """Read comments such as {+0.31/15 1.321s}, and bring those of other programs to that form.

    Unless `with_scores`, a score may be left out where that saves time.
    """
    moves = _as_lichess_writes(movetext) or _as_anyone_writes(movetext, with_scores)
    if "=" in movetext and "wv=" in movetext:
        _read_tcec(moves, black_starts)
    elif "%" in movetext and "[%e" in movetext:
        if with_scores or "[%emt" in movetext or "," in movetext:
            _read_commands(moves, black_starts)
    elif "/" in movetext:
        first_remark = next((remark for remark in moves.remarks if remark != "book"), None)
        if first_remark and IN_CENTIPAWNS.match(first_remark):
            _read_centipawns(moves)
    return moves


def is_book(remark: str | None) -> bool:
    return remark == "book" or bool(remark and BOOK.match(remark))


def names_its_viewpoint(movetext: str) -> bool:
    """Tell whether the scores are White's by their very form, and not by a program's setting."""
    return "wv=" in movetext or "[%eval" in movetext


@functools.lru_cache(maxsize=1 << 12)
def seconds_on_the_clock(remark: str | None) -> float | None:
    """Read the time that [%clk] says was left after a move."""
    found = CLOCK_COMMAND.search(remark or "")
    return _seconds(found) if found else None


def seconds_off_the_clock(remarks: Column, increment: float) -> float | None:
    """Work out from [%clk] how long one side thought about its moves, all but the first."""
    first, last = seconds_on_the_clock(remarks[0]), seconds_on_the_clock(remarks[-1])
    if first is None or last is None:
        return None
    return max(first - last + increment * (len(remarks) - 1), 0)


def plain_text(movetext: str) -> str:
    """Spell the moves in ASCII, and without their marks for en passant."""
    text = in_ascii(movetext)
    return text.replace("e.p.", " ").replace(" ep ", " ") if "p" in text else text


def _as_lichess_writes(movetext: str) -> AnnotatedMoves | None:
    """Split the moves if each has one comment of commands, as that can be done much faster."""
    if "%" not in movetext or not movetext.isascii():
        return None
    parts: list[Any] = LICHESS_MOVE.split(movetext)
    if parts[0] != "1. " or any(parts[3::3]):
        return None
    blank: Column = [None] * (len(parts) // 3)
    return AnnotatedMoves(parts[1::3], blank[:], blank[:], blank, parts[2::3])


def _as_anyone_writes(movetext: str, with_scores: bool) -> AnnotatedMoves:
    text = plain_text(movetext)
    if LETTERLESS_MOVE.search(text):  # for every move to begin with a letter
        text = text.replace("0-0-0", "O-O-O").replace("0-0", "O-O").replace(" --", " Z0")
    if "(" in text:
        text = EXPECTED_LINE.sub("{", text)
    pattern = ANNOTATED_MOVE if with_scores else UNSCORED_MOVE
    parts = pattern.split(CCRL_BOOK.sub("{book}", text).replace("} {", " "))
    step = pattern.groups + 1
    columns: list[Any] = [parts[group::step] for group in range(1, step)]
    if not all(columns[0]):  # a comment or a word that belongs to no move
        columns = [list(compress(column, columns[0])) for column in columns]
    return AnnotatedMoves(*columns)


def _read_centipawns(moves: AnnotatedMoves) -> None:
    """Read c-chess-cli's {31/15 1321ms}."""
    for ply, remark in enumerate(moves.remarks):
        if found := IN_CENTIPAWNS.match(remark or ""):
            if found[1]:
                moves.scores[ply], moves.depths[ply] = f"{int(found[1]) / 100:+.2f}", found[2]
            if found[3]:
                moves.seconds[ply] = str(float(found[3]) / 1000) if found[4] else found[3]


def _read_tcec(moves: AnnotatedMoves, black_starts: bool) -> None:
    """Read {d=15, mt=1321, n=90000, wv=0.31}, in which the score is White's."""
    for ply, remark in enumerate(moves.remarks):
        fields = dict(TCEC_FIELD.findall(remark or ""))
        depth, time = fields.get("d", ""), fields.get("mt", "")
        if (depth, fields.get("n"), fields.get("wv")) == ("1", "0", "0.00"):  # in early seasons
            moves.remarks[ply] = "book"
        elif "wv" in fields:
            is_blacks = (ply + black_starts) % 2 == 1
            moves.scores[ply] = _for_mover(fields["wv"].replace("M#", "M"), is_blacks)
            moves.depths[ply] = depth if depth.isdecimal() else None
            if clock := re.fullmatch(TIME, time):
                moves.seconds[ply] = str(_seconds(clock))
            elif time.isdecimal():
                moves.seconds[ply] = str(int(time) / 1000)


def _read_commands(moves: AnnotatedMoves, black_starts: bool) -> None:
    """Read [%emt], and [%eval], which is White's score of the position after its move."""
    whites = ""
    for ply, remark in enumerate(moves.remarks):
        is_blacks = (ply + black_starts) % 2 == 1
        moves.scores[ply], whites = moves.scores[ply] or _for_mover(whites, is_blacks), ""
        if found := EVAL_COMMAND.search(remark or ""):
            is_mate, whites, depth = found.groups()
            moves.depths[ply] = moves.depths[ply] or depth
            if is_mate:
                whites = _plies_to_mate(int(float(whites)), whites_turn=is_blacks)
            elif depth and "." not in whites:  # ChessBase counts in centipawns
                whites = f"{int(whites) / 100:.2f}"
        if elapsed := ELAPSED_COMMAND.search(remark or ""):
            moves.seconds[ply] = str(_seconds(elapsed))


def _plies_to_mate(moves: int, whites_turn: bool) -> str:
    plies = 2 * abs(moves) - ((moves > 0) == whites_turn)
    return f"{'+' if moves > 0 else '-'}M{plies}" if moves else ""


def _for_mover(whites_score: str, is_blacks: bool) -> str:
    if not (found := SCORE.fullmatch(whites_score)):
        return ""
    return ("-" if (found[1] == "-") != is_blacks else "+") + found[2] + found[3]


def _seconds(time: re.Match[str]) -> float:
    return 3600 * int(time[1]) + 60 * int(time[2]) + float(time[3])

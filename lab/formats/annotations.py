"""Everything of a game that is not its main line: tags as spelt, glyphs, comments, variations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lab.formats.moves import in_ascii
from lab.formats.movetext import ONE_MOVE, plain_text
from lab.formats.pgn import PgnGame
from lab.formats.pgn_scanner import TAG, Scan

# The numeric annotation glyphs of the PGN standard, by the signs that people write for them.
NAGS = {
    **{"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7, "=": 10, "∞": 13},
    **{"+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15},
    **{"+/-": 16, "±": 16, "-/+": 17, "∓": 17, "+-": 18, "-+": 19, "N": 146, "TN": 146},
}
GLYPH = re.compile(r"\$(\d{1,3})|([!?]{1,2}|[-+=/]+|\w+|\S)")
COMMENT = re.compile(r"(\{[^}]*\}|;.*)")


@dataclass
class Annotation:
    """What follows one move."""

    move: str  # as it is written; empty for what precedes the first move
    nags: list[int] = field(default_factory=list)
    asides: list[str] = field(default_factory=list)  # comments and variations, in their brackets


def spelt_tags(game: PgnGame) -> dict[str, str]:
    """Return the tags under their names as the file has them."""
    names = {tag[1].lower(): tag[1] for tag in reversed(list(TAG.finditer(game.text)))}
    return {names[name]: value for name, value in game.tags.items()}


def annotations(game: PgnGame) -> list[Annotation]:
    """Return what precedes the first move, and then each move of the main line."""
    found = [Annotation("")]
    for piece in _pieces(game):
        if piece.startswith(("{", "(", ";")):
            found[-1].asides.append(_in_standard_form(piece))
            continue
        for index, text in enumerate(ONE_MOVE.split(plain_text(piece))):
            if index % 2:
                found.append(Annotation(text))
            else:
                nags = (int(nag) if nag else NAGS.get(sign) for nag, sign in GLYPH.findall(text))
                found[-1].nags += filter(None, nags)
    return found


def _pieces(game: PgnGame) -> Iterator[str]:
    """Yield the stretches of moves, the comments and the variations, in their order."""
    scan = Scan(game.text, 0)
    scan.read_game()
    start = 0
    for end, aside in [*scan.asides, (len(scan.kept), "")]:
        yield from COMMENT.split("".join(scan.kept[start:end]))
        yield aside
        start = end


def _in_standard_form(aside: str) -> str:
    """Put each comment in braces and on one line, and spell the moves between in ASCII."""
    parts = COMMENT.split(aside)
    parts[::2] = map(in_ascii, parts[::2])
    parts[1::2] = (it if it[0] == "{" else as_comment(it[1:]) for it in parts[1::2])
    return " ".join("".join(parts).split())


def as_comment(text: str) -> str:
    """Put any text in braces. PGN has no way to escape them, so those inside become brackets."""
    return "{" + " ".join(text.replace("{", "(").replace("}", ")").split()) + "}"

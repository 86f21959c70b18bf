"""How a game ended, in the words of the PGN standard, of match runners and of chess sites."""

import functools
import re

from lab.formats.movetext import AnnotatedMoves
from lab.formats.pgn import PgnGame

# By the termination that they stand for, the phrases of a Termination tag or a last comment.
FORFEIT_PHRASES = {
    "time forfeit": r"time forfeit|(?:loses|lost|wins|won|forfeits) on time|by timeout"
    r"|^time ?(?:out)?$|ran out of time",
    "illegal move": r"(?:^|makes an |due to |adjudication\. )illegal move",
    "abandoned": r"(?:^|game )abandoned|by (?:abandonment|disconnection)|disconnects|left the game",
    "stalled connection": r"stalled connection|connection stalls",
    "rules infraction": r"rules infraction|false (?:\w+ )?claim|cheat detected",
    "forfeit": r"^(?:forfeit|default)$|by (?:forfeit|default)",
    "death": r"^death$",
    "emergency": r"^emergency$",
}
FORFEITS = tuple(FORFEIT_PHRASES)
ANY_FORFEIT = re.compile("|".join(rf"\b({phrases})\b" for phrases in FORFEIT_PHRASES.values()))
TOLD_AS_A_SENTENCE = re.compile(r" (?:won|drawn) by ")  # chess.com's "Alice won by checkmate"
LONGEST_REASON = 120  # a longer comment is an annotator's
ENDINGS_BY_PHRASE = {
    "stalemate": "stalemate",
    " mates": "checkmate",
    "by checkmate": "checkmate",
    "repetition": "repetition",
    "fifty": "fifty moves",
    "insufficient": "insufficient material",
    "resigns": "resignation",
    "resignation": "resignation",
    "disconnects": "crash",
    "stalls": "hang",
}


def termination_of(game: PgnGame) -> str:
    """Return the Termination tag in lower case, with each kind of forfeit under one name."""
    if tag := game.tags.get("termination", "").lower():
        return _termination_in(tag)
    # Of a match runner's comment, the reason is what follows the figures.
    reason = game.last_comment().lower().rpartition(", ")[2]
    return (len(reason) <= LONGEST_REASON and _forfeit_in(reason)) or "normal"


def ending_of(game: PgnGame, moves: AnnotatedMoves) -> str:
    """Tell more than the Termination tag, which calls every ending by the rules normal."""
    if ending := game.tags.get("ending"):
        return ending
    termination = termination_of(game)
    if termination in ("adjudication", "time forfeit", "illegal move"):
        return termination
    if moves.words and moves.words[-1].endswith("#"):
        return "checkmate"
    words = f"{game.last_comment()};{game.tags.get('termination', '')}".lower()
    for phrase, ending in ENDINGS_BY_PHRASE.items():
        if phrase in words:
            return ending
    return "not stated" if termination == "normal" else termination


@functools.lru_cache
def _termination_in(tag: str) -> str:
    forfeit = _forfeit_in(tag if " " in tag else tag.replace("_", " "))
    return forfeit or ("normal" if TOLD_AS_A_SENTENCE.search(tag) else tag)


def _forfeit_in(text: str) -> str | None:
    found = ANY_FORFEIT.search(text)
    return FORFEITS[found.lastindex - 1] if found and found.lastindex else None

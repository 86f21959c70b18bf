"""An analysis as PGN: the user's own game, with glyphs, scores and better lines added."""

import re
from collections.abc import Iterator

from lab.analysis import wording
from lab.analysis.results import AnalysedGame, AnalysedMove, Analysis
from lab.formats.annotations import NAGS, Annotation, annotations, as_comment, spelt_tags
from lab.formats.pgn_export import exported_game
from lab.stats.terminal import printable

SEVEN_TAG_ROSTER = {
    **{"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"},
    **{"White": "?", "Black": "?", "Result": "*"},
}
STANDARD_NAMES = {it.lower(): it for it in [*SEVEN_TAG_ROSTER, "FEN", "SetUp", "Variant"]}
MOVE_ASSESSMENTS = range(1, 7)  # the glyphs from ! to ?!, of which a move has at most one
OLD_SCORE = re.compile(r" ?\[%eval [^\]]*\]")
WORD = re.compile(r"(?:\{[^}]*\}|\S)+")  # a comment stays whole, as readers keep line ends in it
LONGEST_VARIATION = 10  # plies; the end of a short search's line is little more than a guess


def annotated_pgn(analysis: Analysis) -> str:
    annotator = f"{analysis.engine}, {analysis.limits}"
    return "".join(annotated_game(game, annotator) for game in analysis.games)


def annotated_game(game: AnalysedGame, annotator: str) -> str:
    tags = {name: printable(value) for name, value in _tags(game, annotator).items()}
    preface, *notes = annotations(game.source.pgn)
    parts = list(preface.asides)
    for move, note in zip(game.moves, notes, strict=False):
        parts += _annotated_move(move, note)
    for note in notes[len(game.moves) :]:  # from a null move on
        parts += [note.move, *(f"${nag}" for nag in note.nags), *note.asides]
    return exported_game(tags, WORD.findall(" ".join([*parts, game.source.pgn.result])))


def _tags(game: AnalysedGame, annotator: str) -> dict[str, str]:
    pgn, start = game.source.pgn, game.source.start
    own = {STANDARD_NAMES.get(name.lower(), name): it for name, it in spelt_tags(pgn).items()}
    tags = SEVEN_TAG_ROSTER | own | {"Result": pgn.result}
    if start.chess960:
        tags["Variant"] = "Chess960"  # the spelling that every importer knows
    if start.chess960 or "FEN" in tags:
        tags |= {"SetUp": "1", "FEN": start.fen()}
    return tags if "annotator" in pgn.tags else tags | {"Annotator": annotator}


def _annotated_move(move: AnalysedMove, note: Annotation) -> Iterator[str]:
    """Write the move and its glyphs, then all comments on it, and then the variations."""
    yield wording.line_text([move.san], move.number, move.colour)
    if move.judgement and not any(nag in MOVE_ASSESSMENTS for nag in note.nags):
        yield f"${NAGS[move.judgement.glyph]}"
    yield from (f"${nag}" for nag in note.nags)
    asides = [it if it[0] == "(" else OLD_SCORE.sub("", it) for it in note.asides]
    asides = [it for it in asides if it.strip("{ }")]
    comments = next((at for at, aside in enumerate(asides) if aside[0] == "("), len(asides))
    remark = wording.remark(move)
    # A game that is analysed again must not say everything twice.
    remark = "" if any(remark in aside for aside in asides) else remark
    yield from asides[:comments]
    if own := f"{_score_command(move)} {remark}".strip():
        yield as_comment(own)
    yield from asides[comments:]
    yield from (variation for variation in _variations(move) if variation not in asides)


def _variations(move: AnalysedMove) -> Iterator[str]:
    for line in move.lines if move.judgement else ():
        if line.moves[0] == move.move:
            return
        san = line.san if line.score.is_mate() else line.san[:LONGEST_VARIATION]
        score = as_comment(wording.score_text(line.score))
        yield f"({wording.line_text(san, move.number, move.colour)} {score})"


def _score_command(move: AnalysedMove) -> str:
    """A checkmate gets none, since `#0` does not tell who has won."""
    score = wording.score_text(move.score).removeprefix("+")
    return "" if move.score.mate() == 0 else f"[%eval {score}]"

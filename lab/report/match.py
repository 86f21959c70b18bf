"""The report of a match.

Games are packed in compressed batches, and the page unpacks and replays only the one on show.
"""

from collections.abc import Mapping
from itertools import takewhile

import chess

from lab.formats.annotations import spelt_tags
from lab.formats.endings import ending_of
from lab.formats.movetext import is_book
from lab.formats.pgn import PgnGame
from lab.report.charts import pairing_charts
from lab.report.page import packed, render_page
from lab.stats import wording
from lab.stats.summary import Summary
from lab.stats.tally import Tally, game_number

GAMES_PER_BATCH = 50
MOST_PAIRINGS_CHARTED = 10


class MatchReport:
    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._listing: list[tuple[int, ...]] = []
        self._words: dict[str, int] = {}  # the listing holds each name and ending as a number
        self._batches: list[str] = []
        self._unpacked: list[dict[str, object]] = []

    def add(self, game: PgnGame) -> None:
        """Count the game in the tally, and keep it for the page."""
        moves = game.annotated_moves()
        if not self._tally.add(game, moves):
            return
        white, black, result, ending = (
            self._words.setdefault(word, len(self._words))
            for word in (
                game.tags.get("white", "?"),
                game.tags.get("black", "?"),
                game.result,
                ending_of(game, moves),
            )
        )
        number = game_number(game) or len(self._listing) + 1
        self._listing.append((number, white, black, result, ending, len(moves.words)))
        if len(self._unpacked) == GAMES_PER_BATCH:
            self._batches.append(packed(self._unpacked))
            self._unpacked = []
        self._unpacked.append(
            {
                "fen": game.tags.get("fen", chess.STARTING_FEN),
                "moves": " ".join(moves.words),
                "scores": " ".join([score or "" for score in moves.scores]),
                "depths": " ".join([depth or "" for depth in moves.depths]),
                "seconds": " ".join([seconds or "" for seconds in moves.seconds]),
                "bookPlies": len(list(takewhile(is_book, moves.remarks))),
                "tags": spelt_tags(game) | {"Result": game.result},
                "remark": game.last_comment(),
            }
        )

    def html(self, summary: Summary, settings: Mapping[str, str]) -> str:
        tables = wording.tables(summary)
        if len(summary.pairings) == 1:
            tables.insert(1, wording.crosstable(summary))
        charted = list(self._tally.pairings.values())[:MOST_PAIRINGS_CHARTED]
        return render_page(
            "match.html",
            names=[engine.name for engine in summary.engines],
            sentences=wording.sentences(summary),
            tables=tables,
            charts=[chart for each in charted for chart in pairing_charts(each, summary.sprt)],
            settings=settings,
            games={
                "words": list(self._words),
                "listing": self._numbered_listing(),
                "perBatch": GAMES_PER_BATCH,
                "batches": [*self._batches, packed(self._unpacked)],
            },
        )

    def _numbered_listing(self) -> list[tuple[int, ...]]:
        """Number the games as they were read if their own numbers repeat, as across matches."""
        if len({number for number, *_ in self._listing}) == len(self._listing):
            return self._listing
        return [(number, *row[1:]) for number, row in enumerate(self._listing, start=1)]

"""Counts games one at a time, and finds the colour-swapped pairs among them."""

import functools
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile

from lab.formats.endings import FORFEITS, ending_of, termination_of
from lab.formats.movetext import AnnotatedMoves, is_book, seconds_off_the_clock
from lab.formats.pgn import WHITES_HALF_POINTS, PgnGame

NODES_IN_COMMENT = re.compile(r" n=(\d{1,18})")  # as fastchess and TCEC write them
ONE_PERIOD = re.compile(r"[\d.]*(?:\+(\d{1,9}(?:\.\d+)?))?")  # a TimeControl, and its increment

_number = functools.lru_cache(maxsize=1 << 14)(float)  # times and depths repeat, and this is faster


@dataclass
class Effort:
    """The time, depth and nodes of one engine, summed over its moves."""

    timed_moves: int = 0
    seconds: float = 0.0
    searched_moves: int = 0
    depth: int = 0
    nodes: int = 0
    seconds_with_nodes: float = 0.0

    def add(self, moves: AnnotatedMoves, first_ply: int, nodes: int, time_control: str) -> None:
        """Add every other move from `first_ply` on. `nodes` is their total if a tag gives it."""
        depths = list(filter(None, moves.depths[first_ply::2]))
        times, remarks = (
            list(filter(None, moves.seconds[first_ply::2])),
            moves.remarks[first_ply::2],
        )
        seconds, timed_moves = sum(map(_number, times)), len(times)
        if not times and any(remarks) and (control := ONE_PERIOD.fullmatch(time_control)):
            by_clock = seconds_off_the_clock(remarks, float(control[1] or 0))
            if by_clock is not None:
                seconds, timed_moves = by_clock, len(remarks) - 1
        self.timed_moves += timed_moves
        self.seconds += seconds
        self.searched_moves += len(depths)
        self.depth += int(sum(map(_number, depths)))
        if times and not nodes:
            nodes = sum(map(int, NODES_IN_COMMENT.findall(" ".join(filter(None, remarks)))))
        if nodes:
            self.nodes += nodes
            self.seconds_with_nodes += seconds


@dataclass
class PlayerTally:
    effort: Effort = field(default_factory=Effort)
    forfeits: Counter[str] = field(default_factory=Counter)


class Pairing:
    """The games between two engines. Scores are the first one's, in half points."""

    def __init__(self, first: str, second: str) -> None:
        self.first, self.second = first, second
        self.terminations: Counter[str] = Counter()
        self.endings: Counter[str] = Counter()
        self.game_counts = [0] * 3
        self.pair_counts = [0] * 5
        self.unpaired_counts = [0] * 3
        self.game_history = bytearray()
        self.pair_history = bytearray()
        # By round, opening and whether the first engine had White: scores that lack a partner.
        self._waiting: dict[tuple[str, str, bool], list[int]] = {}

    @property
    def by_pairs(self) -> bool:
        """Tell whether most games are paired. If not, each counts as an outcome of its own."""
        return 4 * len(self.pair_history) >= len(self.game_history)

    @property
    def counts(self) -> list[int]:
        return self.pair_counts if self.by_pairs else self.game_counts

    @property
    def history(self) -> bytearray:
        return self.pair_history if self.by_pairs else self.game_history

    def add(self, score: int, round_: str, opening: str, as_white: bool) -> None:
        self.game_counts[score] += 1
        self.unpaired_counts[score] += 1
        self.game_history.append(score)
        partner = (round_, opening, not as_white)
        if scores := self._waiting.get(partner):
            self._add_pair(score, scores.pop(0))
            if not scores:
                del self._waiting[partner]
        else:
            self._waiting.setdefault((round_, opening, as_white), []).append(score)

    def pair_across_rounds(self) -> None:
        """Pair what is left by opening alone, as some runners give each game its own round."""
        unmatched: defaultdict[tuple[str, bool], deque[int]] = defaultdict(deque)
        for (_, opening, as_white), scores in self._waiting.items():
            for score in scores:
                if partners := unmatched[opening, not as_white]:
                    self._add_pair(score, partners.popleft())
                else:
                    unmatched[opening, as_white].append(score)
        self._waiting.clear()

    def _add_pair(self, one: int, other: int) -> None:
        self.unpaired_counts[one] -= 1
        self.unpaired_counts[other] -= 1
        self.pair_counts[one + other] += 1
        self.pair_history.append(one + other)


class Tally:
    """Counts a match's games. `pairings` that are given keep their order, and who is first."""

    def __init__(self, pairings: Iterable[tuple[str, str]] = (), first: str | None = None) -> None:
        self.pairings: dict[frozenset[str], Pairing] = {}
        self.players: dict[str, PlayerTally] = {}
        self.skipped: Counter[str] = Counter()  # by reason
        self.first_skipped: dict[str, int] = {}  # by reason, the line
        self._first = first
        self._has_foreign_games = False
        for names in pairings:
            self._pairing(*names)

    def add(self, game: PgnGame, moves: AnnotatedMoves | None = None) -> bool:
        """Count a game, if it can be counted. Pass `game.annotated_moves()` if it is at hand."""
        white, black = game.tags.get("white", "?"), game.tags.get("black", "?")
        score = WHITES_HALF_POINTS.get(game.result)
        if score is None or white == black:
            reason = "no result" if score is None else "one name for both sides"
            self.skipped[reason] += 1
            self.first_skipped.setdefault(reason, game.line)
            return False
        moves = game.annotated_moves(with_scores=False) if moves is None else moves
        number = game_number(game)
        self._has_foreign_games |= not number
        swapped = number > 0 and number % 2 == 0  # which may well finish before its partner
        pairing = self._pairing(black, white) if swapped else self._pairing(white, black)
        as_white = pairing.first == white
        opening = _opening(game, moves)
        pairing.add(score if as_white else 2 - score, game.tags.get("round", ""), opening, as_white)
        termination, ending = termination_of(game), ending_of(game, moves)
        pairing.terminations[termination] += 1
        pairing.endings[ending] += 1
        if termination in FORFEITS and score != 1:
            self.players[black if score else white].forfeits[ending] += 1
        black_starts, time_control = game.black_starts, game.tags.get("timecontrol", "")
        for side, name in enumerate((white, black)):
            nodes = _whole_number(game.tags.get(("whitenodes", "blacknodes")[side], ""))
            self.players[name].effort.add(moves, side ^ black_starts, nodes, time_control)
        return True

    def finish(self) -> None:
        """Complete the pairs, after the last game of a file."""
        if self._has_foreign_games:
            for pairing in self.pairings.values():
                pairing.pair_across_rounds()

    def _pairing(self, first: str, second: str) -> Pairing:
        key = frozenset((first, second))
        if key not in self.pairings:
            if second == self._first:
                first, second = second, first
            self.pairings[key] = Pairing(first, second)
            for name in (first, second):
                self.players.setdefault(name, PlayerTally())
        return self.pairings[key]


def game_number(game: PgnGame) -> int:
    """Return the game's place in the schedule of a Taipan match, from 1; 0 for any other game."""
    return _whole_number(game.tags.get("taipangame", ""))


def _opening(game: PgnGame, moves: AnnotatedMoves) -> str:
    """Name the opening. Programs differ on when a FEN shows an en passant square."""
    fields = game.tags.get("fen", "").split()
    book_plies = len(list(takewhile(is_book, moves.remarks)))
    return " ".join(fields[:3] + fields[4:] + moves.words[:book_plies])


def _whole_number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0

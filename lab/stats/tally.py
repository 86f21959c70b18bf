"""Counts games one at a time, and finds the colour-swapped pairs among them."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile

from lab.formats.pgn import WHITES_HALF_POINTS, AnnotatedMove, PgnGame

FORFEITS = ("time forfeit", "illegal move", "abandoned", "stalled connection")
NODES_IN_COMMENT = re.compile(r" n=(\d{1,18})")  # as fastchess writes them
ENDINGS_BY_PHRASE = {  # in the last comment of fastchess and Cute Chess
    "stalemate": "stalemate",
    " mates": "checkmate",
    "repetition": "repetition",
    "fifty": "fifty moves",
    "insufficient": "insufficient material",
    "resigns": "resignation",
    "disconnects": "crash",
    "stalls": "hang",
}


@dataclass
class Effort:
    """Sums over one engine's moves."""

    timed_moves: int = 0
    seconds: float = 0.0
    searched_moves: int = 0
    depth: int = 0
    nodes: int = 0
    seconds_with_nodes: float = 0.0

    def add(self, moves: list[AnnotatedMove], nodes: int) -> None:
        if not moves:
            return
        _, _, depths, times, remarks = zip(*moves, strict=True)
        seconds = sum(map(float, filter(None, times)))
        self.timed_moves += len(times) - times.count("")
        self.seconds += seconds
        self.searched_moves += len(depths) - depths.count("")
        self.depth += sum(map(int, filter(None, depths)))
        if nodes := nodes or sum(map(int, NODES_IN_COMMENT.findall(" ".join(remarks)))):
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
        self.game_history = bytearray()
        self.pair_history = bytearray()
        # By round, opening and whether the first engine had White: scores that lack a partner.
        self._waiting: dict[tuple[str, str, bool], list[int]] = {}

    @property
    def by_pairs(self) -> bool:
        """Whether most games are paired. If not, each counts as an outcome of its own."""
        return 4 * len(self.pair_history) >= len(self.game_history)

    @property
    def counts(self) -> list[int]:
        return self.pair_counts if self.by_pairs else self.game_counts

    @property
    def history(self) -> bytearray:
        return self.pair_history if self.by_pairs else self.game_history

    def add(self, score: int, round_: str, opening: str, as_white: bool) -> None:
        self.game_counts[score] += 1
        self.game_history.append(score)
        partner = (round_, opening, not as_white)
        if scores := self._waiting.get(partner):
            self._add_pair(score + scores.pop(0))
            if not scores:
                del self._waiting[partner]
        else:
            self._waiting.setdefault((round_, opening, as_white), []).append(score)

    def pair_across_rounds(self) -> None:
        """For runners that give the two games of a pair different rounds."""
        unmatched: defaultdict[tuple[str, bool], deque[int]] = defaultdict(deque)
        for (_, opening, as_white), scores in self._waiting.items():
            for score in scores:
                if partners := unmatched[opening, not as_white]:
                    self._add_pair(score + partners.popleft())
                else:
                    unmatched[opening, as_white].append(score)
        self._waiting.clear()

    def _add_pair(self, score: int) -> None:
        self.pair_counts[score] += 1
        self.pair_history.append(score)


class Tally:
    """`pairings` are those known beforehand, which fixes their order and who is first in each."""

    def __init__(self, pairings: Iterable[tuple[str, str]] = (), first: str | None = None) -> None:
        self.pairings: dict[frozenset[str], Pairing] = {}
        self.players: dict[str, PlayerTally] = {}
        self.skipped: Counter[str] = Counter()  # by reason
        self._first = first
        self._has_foreign_games = False
        for names in pairings:
            self._pairing(*names)

    def add(self, game: PgnGame, moves: list[AnnotatedMove] | None = None) -> bool:
        """Count a game, if it can be counted. Pass `game.annotated_moves()` if it is at hand."""
        white, black = game.tags.get("white", "?"), game.tags.get("black", "?")
        score = WHITES_HALF_POINTS.get(game.result)
        if score is None or white == black:
            if game.tags:
                self.skipped["no result" if score is None else "one name for both sides"] += 1
            return False
        moves = game.annotated_moves() if moves is None else moves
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
        for side, name in enumerate((white, black)):
            nodes = _whole_number(game.tags.get(("whitenodes", "blacknodes")[side], ""))
            self.players[name].effort.add(moves[side ^ game.black_starts :: 2], nodes)
        return True

    def finish(self) -> None:
        """Call after the last game of a file."""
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
    """The game's place in the schedule of a Taipan match, from 1; 0 for any other game."""
    return _whole_number(game.tags.get("taipangame", ""))


def termination_of(game: PgnGame) -> str:
    return game.tags.get("termination", "").lower() or "normal"


def ending_of(game: PgnGame, moves: list[AnnotatedMove]) -> str:
    """Finer than the Termination tag, which calls every ending by the rules normal."""
    if ending := game.tags.get("ending"):
        return ending
    termination = termination_of(game)
    if termination in ("adjudication", "time forfeit", "illegal move"):
        return termination
    if moves and moves[-1][0].endswith("#"):
        return "checkmate"
    comment = game.last_comment().lower()
    for phrase, ending in ENDINGS_BY_PHRASE.items():
        if phrase in comment:
            return ending
    return "not stated" if termination == "normal" else termination


def _opening(game: PgnGame, moves: list[AnnotatedMove]) -> str:
    book = takewhile(lambda move: move[4].startswith("book"), moves)
    return " ".join([game.tags.get("fen", ""), *(move[0] for move in book)])


def _whole_number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0

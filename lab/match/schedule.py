"""The numbers of a match's games. A game keeps its number when engines join the match."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

UNENDING = 10**15  # openings


class Fixture(NamedTuple):
    """A pair of games: two engines by their places, and an opening by its index."""

    first: int
    second: int
    opening: int


class ScheduleBlock(NamedTuple):
    """All these pairings play one opening, and then all play the next."""

    pairings: list[tuple[int, int]]
    openings: range

    @property
    def pairs(self) -> int:
        return len(self.pairings) * len(self.openings)


class MatchSchedule:
    """An engine that joins first catches up on the openings begun, and then all go on together.

    `joined` has an entry for each of the last engines: how many openings were begun without it.
    """

    def __init__(self, engines: int, gauntlet: bool, joined: Sequence[int] = ()) -> None:
        founders = engines - len(joined)
        pairings = list(itertools.combinations(range(founders), 2))
        self.pairings = pairings[: founders - 1] if gauntlet else pairings
        self._blocks, begun = [], 0
        for place, openings in enumerate(joined, founders):
            added = [(other, place) for other in range(1 if gauntlet else place)]
            self._blocks.append(ScheduleBlock(self.pairings, range(begun, openings)))
            self._blocks.append(ScheduleBlock(added, range(openings)))
            self.pairings, begun = self.pairings + added, openings
        self._blocks.append(ScheduleBlock(self.pairings, range(begun, UNENDING)))

    def fixture(self, number: int) -> Fixture:
        """Tell what a game belongs to. Games 1 and 2 are a pair."""
        pair = (number - 1) // 2
        for block in self._blocks[:-1]:
            if pair < block.pairs:
                break
            pair -= block.pairs
        else:
            block = self._blocks[-1]
        turn, pairing = divmod(pair, len(block.pairings))
        return Fixture(*block.pairings[pairing], block.openings.start + turn)

    def numbers(self, games: int | None) -> Iterator[int]:
        """Yield the numbers of so many games for each pairing, or of games without end."""
        openings, first = games // 2 if games else UNENDING, 1
        for block in self._blocks:
            wanted = block.openings[: max(openings - block.openings.start, 0)]
            yield from range(first, first + 2 * len(block.pairings) * len(wanted))
            first += 2 * block.pairs

"""The figures of a match: what `result.json` holds, and what tables and reports show."""

import json
from dataclasses import asdict, dataclass, field
from typing import Literal

from lab.stats.bounds import BoundKind, RatingBound, bound_ratings
from lab.stats.elo import Counts, estimate
from lab.stats.ratings import Anchors, Encounter, Rating, fit_ratings
from lab.stats.sprt import Hypothesis, Sprt
from lab.stats.tally import Pairing, PlayerTally, Tally

FORMAT = 1


@dataclass(frozen=True, kw_only=True)
class PairingSummary:
    """The figures of the games between two engines, from the first one's side."""

    first: str
    second: str
    games: int
    wins: int | None = None  # pair counts alone do not tell
    draws: int | None = None
    losses: int | None = None
    pairs: list[int]
    basis: Literal["pairs", "games"] = "pairs"
    elo: float | None
    elo_error: float | None
    nelo: float | None
    nelo_error: float | None
    los: float | None
    llr: float | None
    accepted: Hypothesis | None
    terminations: dict[str, int] = field(default_factory=dict)
    endings: dict[str, int] = field(default_factory=dict)

    @property
    def points(self) -> float:
        if self.wins is None or self.draws is None:
            return sum(half_points * count for half_points, count in enumerate(self.pairs)) / 2
        return self.wins + self.draws / 2


@dataclass(frozen=True, kw_only=True)
class EngineSummary:
    name: str
    games: int
    points: float
    rating: float | None
    rating_error: float | None
    depth: float | None
    nps: float | None
    seconds_per_move: float | None
    forfeits: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class ListedRating:
    name: str
    elo: float | None
    elo_error: float | None
    bound: BoundKind | None  # if `elo` is only that
    anchor: bool
    games: int
    points: float


@dataclass(frozen=True)
class Summary:
    pairings: list[PairingSummary]
    engines: list[EngineSummary]  # with more than two, the best first
    sprt: Sprt | None
    ratings: list[ListedRating] = field(default_factory=list)  # the best first

    @property
    def is_anchored(self) -> bool:
        return any(rating.anchor for rating in self.ratings)

    def to_json(self) -> str:
        content = {"format": FORMAT, **asdict(self)}
        if self.sprt:
            content["sprt"] = {
                **asdict(self.sprt),
                "lower": self.sprt.lower,
                "upper": self.sprt.upper,
            }
        return json.dumps(content, indent=2, allow_nan=False) + "\n"


def summarise(tally: Tally, sprt: Sprt | None, anchors: Anchors | None = None) -> Summary:
    anchors = anchors or {}
    pairings = [_summarise_pairing(pairing, sprt) for pairing in tally.pairings.values()]
    encounters = [it for pairing in tally.pairings.values() for it in _encounters(pairing)]
    ratings = fit_ratings(encounters, anchors)
    bounds = (
        bound_ratings(encounters, ratings, anchors) if len(ratings) < len(tally.players) else {}
    )
    games, points = dict.fromkeys(tally.players, 0), dict.fromkeys(tally.players, 0.0)
    for pairing in pairings:
        games[pairing.first] += pairing.games
        games[pairing.second] += pairing.games
        points[pairing.first] += pairing.points
        points[pairing.second] += pairing.games - pairing.points
    engines = [
        _summarise_engine(name, player, games[name], points[name], ratings.get(name))
        for name, player in tally.players.items()
    ]
    listed = {it.name: _listed(it, bounds.get(it.name), it.name in anchors) for it in engines}
    if len(engines) > 2:
        engines.sort(key=lambda engine: _standing(listed[engine.name]), reverse=True)
    return Summary(pairings, engines, sprt, sorted(listed.values(), key=_standing, reverse=True))


def summarise_pairs(pairs: Counts, sprt: Sprt | None) -> Summary:
    llr = sprt.llr(pairs) if sprt else None
    pairing = PairingSummary(
        first="first",
        second="second",
        games=2 * sum(pairs),
        pairs=list(pairs),
        **asdict(estimate(pairs)),
        llr=llr,
        accepted=sprt.accepted(llr) if sprt else None,
    )
    return Summary([pairing], [], sprt)


def _summarise_pairing(pairing: Pairing, sprt: Sprt | None) -> PairingSummary:
    losses, draws, wins = pairing.game_counts
    llr = sprt.llr(pairing.counts) if sprt else None
    return PairingSummary(
        first=pairing.first,
        second=pairing.second,
        games=wins + draws + losses,
        wins=wins,
        draws=draws,
        losses=losses,
        pairs=list(pairing.pair_counts),
        basis="pairs" if pairing.by_pairs else "games",
        **asdict(estimate(pairing.counts)),
        llr=llr,
        accepted=sprt.accepted(llr) if sprt else None,
        terminations=dict(pairing.terminations.most_common()),
        endings=dict(pairing.endings.most_common()),
    )


def _summarise_engine(
    name: str, player: PlayerTally, games: int, points: float, rating: Rating | None
) -> EngineSummary:
    effort = player.effort
    return EngineSummary(
        name=name,
        games=games,
        points=points,
        rating=rating.elo if rating else None,
        rating_error=rating.error if rating else None,
        depth=_ratio(effort.depth, effort.searched_moves),
        nps=_ratio(effort.nodes, effort.seconds_with_nodes),
        seconds_per_move=_ratio(effort.seconds, effort.timed_moves),
        forfeits=dict(player.forfeits),
    )


def _ratio(amount: float, per: float) -> float | None:
    return amount / per if per else None


def _encounters(pairing: Pairing) -> list[Encounter]:
    """Ratings count every game, and those that are paired as pairs."""
    parts = [pairing.counts, pairing.unpaired_counts] if pairing.by_pairs else [pairing.counts]
    return [Encounter(pairing.first, pairing.second, counts) for counts in parts if any(counts)]


def _listed(engine: EngineSummary, bound: RatingBound | None, is_anchor: bool) -> ListedRating:
    return ListedRating(
        name=engine.name,
        elo=bound.elo if bound else engine.rating,
        elo_error=engine.rating_error,
        bound=bound.kind if bound else None,
        anchor=is_anchor,
        games=engine.games,
        points=engine.points,
    )


def _standing(rating: ListedRating) -> tuple[bool, float]:
    """Those whom no games link to the list come last, by their share of the points."""
    if rating.elo is None:
        return False, rating.points / max(rating.games, 1)
    return True, rating.elo

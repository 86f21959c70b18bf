"""A summary as sentences and tables of plain text, for the terminal and the report alike."""

import math
from collections import Counter
from typing import NamedTuple

from lab.stats.bounds import sweep_margin
from lab.stats.ratings import MOST_PLAYERS
from lab.stats.sprt import Sprt
from lab.stats.summary import EngineSummary, ListedRating, PairingSummary, Summary

UNDEFINED = "n/a"
MOST_ROWS = 50
MOST_IN_CROSSTABLE = 16
MOST_NAMED = 5
FEWEST_GAMES_TO_JUDGE = 10
GAMES_FOR_NORMALITY = 60


class TextTable(NamedTuple):
    title: str
    headers: list[str]
    rows: list[list[str]]


def sentences(summary: Summary) -> list[str]:
    """Put the result in plain words. The verdict comes first, and names any forfeits."""
    forfeits = _forfeits(summary.engines)
    if len(summary.pairings) > 1:
        return [_leader(summary) + forfeits, *_missing_ratings(summary.ratings)]
    pairing = summary.pairings[0]
    lines = [_comparison(pairing) + forfeits]
    if summary.sprt:
        lines.append(_sprt_verdict(pairing, summary.sprt))
    if pairing.basis == "games":
        lines.append("Most games have no colour-swapped partner, so each game counts on its own.")
    elif unpaired := pairing.games - 2 * sum(pairing.pairs):
        lines.append(f"Games left out of the Elo for lack of a partner: {unpaired:,}.")
    return lines


def tables(summary: Summary) -> list[TextTable]:
    if len(summary.pairings) == 1:
        wanted = [_result_table(summary.pairings[0], summary.sprt)]
        if summary.is_anchored:
            wanted.append(_rating_table(summary))
    else:
        wanted = [_rating_table(summary), crosstable(summary), _pairing_table(summary)]
    wanted += [_engine_table(summary.engines), _ending_table(summary.pairings)]
    return [_shortened(table) for table in wanted if table.rows]


def crosstable(summary: Summary) -> TextTable:
    names = [engine.name for engine in summary.engines[:MOST_IN_CROSSTABLE]]
    cells = {}
    for p in summary.pairings:
        cells[p.first, p.second] = f"{_points(p.points)}/{p.games}"
        cells[p.second, p.first] = f"{_points(p.games - p.points)}/{p.games}"
    return TextTable(
        "Crosstable"
        if len(names) == len(summary.engines)
        else f"Crosstable of the top {len(names)}",
        ["Points/games against", *(str(place) for place in range(1, len(names) + 1))],
        [
            [f"{place}. {name}", *(cells.get((name, other), "") for other in names)]
            for place, name in enumerate(names, 1)
        ],
    )


def progress_note(summary: Summary) -> str:
    if len(summary.pairings) > 1:
        return f"{summary.engines[0].name} leads"
    pairing = summary.pairings[0]
    note = f"{_record(pairing)}, Elo {_interval(pairing.elo, pairing.elo_error)}"
    return f"{note}, LLR {_llr(pairing, summary.sprt)}" if summary.sprt else note


def _comparison(pairing: PairingSummary) -> str:
    first, second, elo, error = pairing.first, pairing.second, pairing.elo, pairing.elo_error
    if not pairing.games:
        return f"{first} and {second} have finished no game."
    if elo is None or error is None or _is_too_short(pairing):
        score = f"scored {_points(pairing.points)} of {pairing.games:,}"
        if _is_one_sided(pairing):
            verdict = "stronger" if 2 * pairing.points > pairing.games else "weaker"
            return f"{first} is {verdict} than {second}: it {score}, too one-sided to say how much."
        return (
            f"{first} {score} against {second}: the results are too few or too alike to measure "
            "the difference."
        )
    figures = f"{_interval(elo, error)} Elo after {pairing.games:,} games (95% interval)"
    if abs(elo) <= error:
        return f"Neither {first} nor {second} is shown to be stronger: {first} is at {figures}."
    return f"{first} is {'stronger' if elo > 0 else 'weaker'} than {second}: {figures}."


def _is_too_short(pairing: PairingSummary) -> bool:
    """Tell whether the match is too short for the normal approximation to be trusted.

    Where a short match seems to show a difference, the exact sign test must bear it out.
    """
    if pairing.games < FEWEST_GAMES_TO_JUDGE:
        return True
    if pairing.games >= GAMES_FOR_NORMALITY or 0.025 < (pairing.los or 0) < 0.975:
        return False
    if pairing.basis == "pairs":
        won, lost = sum(pairing.pairs[3:]), sum(pairing.pairs[:2])
    else:
        won, lost = pairing.wins or 0, pairing.losses or 0
    as_uneven = sum(math.comb(won + lost, fewer) for fewer in range(min(won, lost) + 1))
    return as_uneven > 0.05 * (1 << (won + lost))


def _is_one_sided(pairing: PairingSummary) -> bool:
    """Tell whether a result that has no interval in Elo still shows who is stronger."""
    if _is_too_short(pairing):
        return False
    if pairing.los is None:
        return pairing.points in (0, pairing.games)
    return not 0.025 < pairing.los < 0.975


def _forfeits(engines: list[EngineSummary]) -> str:
    losers = sorted((e for e in engines if e.forfeits), key=lambda e: -sum(e.forfeits.values()))
    if not losers:
        return ""
    named = [f"{e.name} lost {sum(e.forfeits.values()):,} ({_causes(e)})" for e in losers]
    return f" Forfeits are counted in this: {_first_few(named)}."


def _missing_ratings(ratings: list[ListedRating]) -> list[str]:
    if len(ratings) > MOST_PLAYERS and all(rating.elo is None for rating in ratings):
        return [f"Ratings are {UNDEFINED}: they are fitted for at most {MOST_PLAYERS:,} players."]
    lines = []
    if bounded := [rating.name for rating in ratings if rating.bound]:
        lines.append(
            f"The rating is only a bound for {_first_few(bounded)}: no finite rating fits one who "
            "won or lost every game against the rest."
        )
    if unrated := [rating.name for rating in ratings if rating.elo is None]:
        lines.append(
            f"The rating is {UNDEFINED} for {_first_few(unrated)}: no games place them against "
            "the rest."
        )
    return lines


def _first_few(items: list[str]) -> str:
    more = len(items) - MOST_NAMED
    return ", ".join(items[:MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _causes(engine: EngineSummary) -> str:
    return ", ".join(f"{why}: {count}" for why, count in engine.forfeits.items())


def _likelihood(pairing: PairingSummary) -> str:
    return UNDEFINED if _is_too_short(pairing) else _number(pairing.los, ".1%")


def _sprt_verdict(pairing: PairingSummary, sprt: Sprt) -> str:
    if not pairing.accepted:
        return f"The SPRT of {sprt} has not decided."
    chosen, other = (sprt.elo1, sprt.elo0) if pairing.accepted == "H1" else (sprt.elo0, sprt.elo1)
    return (
        f"The SPRT {'passed' if pairing.accepted == 'H1' else 'failed'} ({pairing.accepted} "
        f"accepted): a gain of {chosen:g} {sprt.unit} for {pairing.first} fits the games better "
        f"than one of {other:g}."
    )


def _leader(summary: Summary) -> str:
    best, second = summary.ratings[:2]
    is_tied = (
        best.elo is not None
        and second.elo is not None
        and math.isclose(best.elo, second.elo, abs_tol=0.01)
    )
    leads = "shares the lead in" if is_tied else "leads"
    lead = (
        f"{best.name} {leads} the field of {len(summary.ratings):,} with {_points(best.points)} "
        f"points from {best.games:,} games"
    )
    if not best.elo_error:
        return f"{lead}."
    against = "" if summary.is_anchored else " against the average"
    return f"{lead}: {_rating(best, summary.is_anchored)} Elo{against} (95% interval)."


def _result_table(pairing: PairingSummary, sprt: Sprt | None) -> TextTable:
    rows = [
        ["Games", f"{pairing.games:,}"],
        ["Wins, draws, losses", _record(pairing)],
        ["Pairs: LL, LD, DD+WL, WD, WW", ", ".join(map(str, pairing.pairs))],
        ["Elo", _elo(pairing, digits=2)],
        ["nElo", _interval(pairing.nelo, pairing.nelo_error, digits=2)],
        ["Likelihood of superiority", _likelihood(pairing)],
    ]
    if sprt:
        rows.append([f"LLR, {sprt}", _llr(pairing, sprt)])
    return TextTable("Result", ["", f"{pairing.first} against {pairing.second}"], rows)


def _rating_table(summary: Summary) -> TextTable:
    is_anchored = summary.is_anchored
    rows = [
        [f"{place}. {it.name}", _rating(it, is_anchored), _points(it.points), str(it.games)]
        for place, it in enumerate(summary.ratings, 1)
    ]
    return TextTable("Ratings", ["Engine", "Elo", "Points", "Games"], rows)


def _rating(rating: ListedRating, is_anchored: bool) -> str:
    text = _interval(rating.elo, None if rating.anchor else rating.elo_error)
    text = text.removeprefix("+") if is_anchored else text
    if rating.bound:
        return f"{'>' if rating.bound == 'lower' else '<'} {text}"
    return f"{text} (anchor)" if rating.anchor else text


def _elo(pairing: PairingSummary, digits: int = 1) -> str:
    """Write a pairing's Elo, or its bound if one side has not scored."""
    if not pairing.games or pairing.points not in (0, pairing.games):
        return _interval(pairing.elo, pairing.elo_error, digits)
    margin = sweep_margin([(0, pairing.games)])
    return f"> {margin:+.{digits}f}" if pairing.points else f"< {-margin:+.{digits}f}"


def _pairing_table(summary: Summary) -> TextTable:
    table = TextTable("Pairings", ["First against second", "Games", "Elo", "nElo", "LOS"], [])
    for p in summary.pairings:
        elos = _elo(p), _number(p.nelo, "+z.1f")
        row = [f"{p.first} against {p.second}", _record(p), *elos, _likelihood(p)]
        table.rows.append([*row, _llr(p, summary.sprt)] if summary.sprt else row)
    if summary.sprt:
        table.headers.append(f"LLR, {summary.sprt}")
    return table


def _engine_table(engines: list[EngineSummary]) -> TextTable:
    rows = [
        [
            engine.name,
            _number(engine.depth, ".1f"),
            _number(engine.nps, ",.0f"),
            _number(engine.seconds_per_move, ".3f"),
            _causes(engine) or "none",
        ]
        for engine in engines
    ]
    return TextTable("Engines", ["Engine", "Depth", "Nodes/s", "Seconds/move", "Forfeits"], rows)


def _ending_table(pairings: list[PairingSummary]) -> TextTable:
    endings: Counter[str] = Counter()
    for pairing in pairings:
        endings.update(pairing.endings)
    rows = [[ending, f"{count:,}"] for ending, count in endings.most_common()]
    return TextTable("Endings", ["Ending", "Games"], rows)


def _shortened(table: TextTable) -> TextTable:
    if len(table.rows) <= MOST_ROWS:
        return table
    title = f"{table.title}: the first {MOST_ROWS} of {len(table.rows):,}"
    return TextTable(title, table.headers, table.rows[:MOST_ROWS])


def _record(pairing: PairingSummary) -> str:
    if pairing.wins is None:
        return UNDEFINED
    return f"+{pairing.wins} ={pairing.draws} -{pairing.losses}"


def _llr(pairing: PairingSummary, sprt: Sprt) -> str:
    return f"{_number(pairing.llr, 'z.2f')} ({sprt.lower:.2f}, {sprt.upper:.2f})"


def _interval(value: float | None, error: float | None, digits: int = 1) -> str:
    text = _number(value, f"+z.{digits}f")
    return text if error is None else f"{text} ± {error:.{digits}f}"


def _number(value: float | None, style: str) -> str:
    return UNDEFINED if value is None else format(value, style)


def _points(points: float) -> str:
    return f"{points:.1f}".removesuffix(".0")

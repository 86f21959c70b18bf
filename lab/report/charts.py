"""How the Elo and the LLR of a pairing moved as its games came in."""

import math
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from lab.report.page import CHART_INK, inline_svg, new_chart
from lab.stats.elo import Counts, estimate, games_per_outcome
from lab.stats.sprt import Sprt
from lab.stats.tally import Pairing

MOST_POINTS = 200
LINE, PASS, FAIL = "#2f7fd1", "#2e9e5b", "#d1493f"


class Chart(NamedTuple):
    title: str
    svg: Markup


def pairing_charts(pairing: Pairing, sprt: Sprt | None) -> list[Chart]:
    course = _course(pairing)
    if len(course) < 2:
        return []
    charts = []
    if elo := _elo_chart(course):
        title = f"Elo of {pairing.first} against {pairing.second}, with its 95% interval"
        charts.append(Chart(title, elo))
    if sprt:
        title = f"LLR of {pairing.first} against {pairing.second}: {sprt}"
        charts.append(Chart(title, _llr_chart(course, sprt)))
    return charts


def _course(pairing: Pairing) -> dict[int, Counts]:
    """Return the pentanomial or trinomial counts at evenly spread numbers of games."""
    history, kinds = np.array(pairing.history), len(pairing.counts)
    ends = {math.ceil(len(history) * point / MOST_POINTS) for point in range(1, MOST_POINTS + 1)}
    games = games_per_outcome(pairing.counts)
    return {
        games * end: np.bincount(history[:end], minlength=kinds).tolist()
        for end in sorted(ends - {0})
    }


def _elo_chart(course: dict[int, Counts]) -> Markup | None:
    estimates = [estimate(counts) for counts in course.values()]
    elo, error = np.array([(each.elo, each.elo_error) for each in estimates], dtype=float).T
    if np.isnan(elo[-1]):
        return None
    axes = new_chart("Games", "Elo")
    axes.axhline(0, color=CHART_INK, linewidth=0.8)
    axes.fill_between(list(course), elo - error, elo + error, color=LINE, alpha=0.2, linewidth=0)
    axes.plot(list(course), elo, color=LINE)
    if not np.isnan(error[-1]):  # the first intervals are so wide that they would flatten the rest
        low, high = axes.get_ylim()
        axes.set_ylim(max(low, elo[-1] - 5 * error[-1]), min(high, elo[-1] + 5 * error[-1]))
    axes.set_xlim(0, max(course))
    return inline_svg(axes)


def _llr_chart(course: dict[int, Counts], sprt: Sprt) -> Markup:
    axes = new_chart("Games", "Log-likelihood ratio")
    axes.axhline(0, color=CHART_INK, linewidth=0.8)
    bounds = ((sprt.upper, PASS, "pass", (4, 4)), (sprt.lower, FAIL, "fail", (4, -12)))
    for bound, colour, label, offset in bounds:
        axes.axhline(bound, color=colour, linestyle="--")
        axes.annotate(label, (0, bound), offset, textcoords="offset points", color=colour)
    llrs = [sprt.llr(counts) or 0.0 for counts in course.values()]
    axes.plot([0, *course], [0.0, *llrs], color=LINE)
    axes.margins(x=0, y=0.1)
    return inline_svg(axes)

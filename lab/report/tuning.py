"""The report of `taipan tune`: the course of the loss, the largest changes, and all weights."""

from collections.abc import Sequence
from typing import NamedTuple

import chess
import numpy as np
from markupsafe import Markup

from eval.parameter_file import PHASES
from eval.terms import BOARD, Term
from lab.report.charts import FAIL, LINE
from lab.report.page import CHART_INK, inline_svg, new_chart, render_page
from lab.tuning.linear import weight_array
from lab.tuning.session import TuningOutcome

CHANGES_SHOWN = 20


class Change(NamedTuple):
    name: str
    phase: str
    before: int
    after: int


class Grid(NamedTuple):
    title: str
    rows: list[list[int]]


class Panel(NamedTuple):
    """A panel shows a term's weights, in grids whose shared colour scale ends at `extreme`."""

    term: Term
    grids: list[Grid]
    extreme: int


def tuning_report(title: str, outcome: TuningOutcome, data: Sequence[str]) -> str:
    panels = [_panel(outcome, term) for term in outcome.terms]
    return render_page(
        "tuning.html",
        title=title,
        outcome=outcome,
        data=data,
        chart=_loss_chart(outcome),
        changes=largest_changes(outcome, CHANGES_SHOWN),
        boards=[panel for panel in panels if panel.term.shape == BOARD],
        lists=[panel for panel in panels if panel.term.shape not in (BOARD, ())],
        singles=[panel for panel in panels if not panel.term.shape],
    )


def largest_changes(outcome: TuningOutcome, count: int) -> list[Change]:
    before, after = (weight_array(each).astype(int) for each in (outcome.start, outcome.tuned))
    changes = [
        Change(_name(term, place), phase, before[row, index], after[row, index])
        for term in outcome.terms
        for place, index in enumerate(term.indices)
        for row, phase in enumerate(PHASES)
        if before[row, index] != after[row, index]
    ]
    return sorted(changes, key=lambda change: -abs(change.after - change.before))[:count]


def _name(term: Term, place: int) -> str:
    if term.shape == BOARD:
        return f"{term.key} {chess.SQUARE_NAMES[chess.square_mirror(chess.SQUARES[place])]}"
    return term.key + "".join(f"[{index}]" for index in np.unravel_index(place, term.shape))


def _panel(outcome: TuningOutcome, term: Term) -> Panel:
    width = term.shape[-1] if term.shape else 1
    grids = [
        Grid(
            f"{phase} {moment}",
            weight_array(parameters)[row, term.indices].astype(int).reshape(-1, width).tolist(),
        )
        for row, phase in enumerate(PHASES)
        for moment, parameters in (("before", outcome.start), ("after", outcome.tuned))
    ]
    return Panel(term, grids, max(int(np.abs([grid.rows for grid in grids]).max()), 1))


def _loss_chart(outcome: TuningOutcome) -> Markup:
    training, validation = zip(*outcome.steps, strict=True)
    axes = new_chart("Step", "Mean squared error")
    axes.plot(training, color=LINE, marker=".", label="tuned on")
    axes.plot(validation, color=FAIL, marker=".", label="held out")
    axes.axvline(outcome.best_step, color=CHART_INK, linestyle=":", label="kept")
    axes.locator_params(axis="x", integer=True)
    axes.legend(frameon=False, labelcolor=CHART_INK)
    return inline_svg(axes)

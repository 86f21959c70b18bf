"""The report of `taipan spsa`: the path of each parameter."""

from collections.abc import Sequence

from markupsafe import Markup

from lab.report.charts import LINE, Chart
from lab.report.page import CHART_INK, inline_svg, new_chart, render_page
from lab.spsa.folder import Iteration
from lab.spsa.runner import SpsaPlan

MOST_POINTS = 500


def spsa_report(plan: SpsaPlan, done: Sequence[Iteration]) -> str:
    parameters = plan.schedule.parameters
    paths = [
        [each.start, *(iteration.values[place] for iteration in done)]
        for place, each in enumerate(parameters)
    ]
    return render_page(
        "spsa.html",
        plan=plan,
        done=len(done),
        draws=sum(iteration.draws for iteration in done),
        rows=[(each, path[-1]) for each, path in zip(parameters, paths, strict=True)],
        charts=[
            Chart(each.name, _path_chart(path, each.c_end))
            for each, path in zip(parameters, paths, strict=True)
        ],
    )


def _path_chart(path: Sequence[float], c_end: float) -> Markup:
    """Plot a parameter. A band keeps a drift within one perturbation from looking like a trend."""
    moments = [*range(0, len(path) - 1, len(path) // MOST_POINTS + 1), len(path) - 1]
    axes = new_chart("Iterations", "Value")
    axes.axhspan(path[0] - c_end, path[0] + c_end, color=CHART_INK, alpha=0.15, linewidth=0)
    axes.plot(moments, [path[moment] for moment in moments], color=LINE)
    axes.margins(x=0, y=0.1)
    axes.locator_params(axis="x", integer=True)
    return inline_svg(axes)

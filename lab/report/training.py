"""The report of `taipan train`: how the losses fell."""

from collections.abc import Sequence

import numpy as np

from lab.report.charts import FAIL, LINE
from lab.report.page import CHART_INK, inline_svg, new_chart, render_page
from lab.training.state import Measurement


def training_report(
    name: str, history: Sequence[Measurement], facts: dict[str, str], data: Sequence[str]
) -> str:
    positions, training, validation = np.array(history).T
    axes = new_chart("Millions of positions learnt from", "Loss, in thousandths")
    axes.plot(positions / 1e6, 1000 * training, color=LINE, label="Training")
    axes.plot(positions / 1e6, 1000 * validation, color=FAIL, label="Validation")
    low, high = axes.get_ylim()
    top = min(high, 3000 * validation.min())  # the start would flatten the rest
    axes.set_ylim(max(low, 0), top)
    axes.legend(frameon=False, labelcolor=CHART_INK)
    return render_page("training.html", name=name, chart=inline_svg(axes), facts=facts, data=data)

"""What every report shares: templates that escape all text, and charts as inline SVG."""

import io
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CHART_INCHES = (5.6, 3.0)
CHART_INK = "#808890"  # readable on a light page and on a dark one

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("lab.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(template: str, **values: object) -> str:
    return _templates.get_template(template).render(values)


def new_chart(x_label: str, y_label: str) -> "Axes":
    from matplotlib.figure import Figure  # slow to import, and most runs of `stats` draw nothing

    axes = Figure(CHART_INCHES).add_axes((0.15, 0.16, 0.79, 0.81))
    axes.set_xlabel(x_label, color=CHART_INK)
    axes.set_ylabel(y_label, color=CHART_INK)
    axes.tick_params(colors=CHART_INK)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[["left", "bottom"]].set_color(CHART_INK)
    return axes


def inline_svg(axes: "Axes") -> Markup:
    from matplotlib.figure import Figure

    assert isinstance(axes.figure, Figure)
    text = io.StringIO()
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    axes.figure.savefig(text, format="svg", transparent=True, metadata=no_metadata)
    return Markup(text.getvalue()[text.getvalue().index("<svg") :])

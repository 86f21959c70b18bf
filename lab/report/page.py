"""What every page shares: templates that escape all text, and charts as inline SVG."""

import base64
import io
import json
import zlib
from typing import TYPE_CHECKING

import chess.svg
import jinja2
from markupsafe import Markup

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CHART_INCHES = (5.6, 3.0)
CHART_INK = "#808890"  # readable on a light page and on a dark one

# The drawings that board.js refers to.
PIECES = Markup(
    '<svg id="pieces" width="0" height="0" aria-hidden="true"><defs>{}</defs></svg>'
).format(Markup("".join(chess.svg.PIECES.values())))

_templates = jinja2.Environment(
    loader=jinja2.ChoiceLoader(
        [jinja2.PackageLoader(package) for package in ("lab.report", "lab.explain", "lab.watch")]
    ),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_templates.globals["pieces"] = PIECES
_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def render_page(template: str, **values: object) -> str:
    return _templates.get_template(template).render(values)


def packed(content: object) -> str:
    """Compress JSON for `unpack` of dom.js, so that a page holds many games and opens at once."""
    return base64.b64encode(zlib.compress(json.dumps(content).encode(), level=3)).decode()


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

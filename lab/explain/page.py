"""`explain` as one web page that needs no network."""

from collections.abc import Sequence

import chess.svg
import jinja2
from markupsafe import Markup

from engine.reference.minimax import Move
from lab.explain.comparison import HEADERS, TITLES, Comparison
from lab.explain.outline import Outliner
from lab.explain.recording import MOST_SHOWN, Method

MOVES_BESIDE_BEST = 218  # no chess position has more

_templates = jinja2.Environment(
    loader=jinja2.ChoiceLoader(
        [jinja2.PackageLoader("lab.explain"), jinja2.PackageLoader("lab.report")]
    ),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
)
_templates.policies["json.dumps_kwargs"] = {
    "separators": (",", ":"),
    "default": lambda entry: {key: value for key, value in vars(entry).items() if value},
}


def table_page(
    introduction: str, headers: Sequence[str], rows: list[list[str]], remarks: list[str]
) -> str:
    return _templates.get_template("explain.html").render(
        introduction=introduction, headers=headers, rows=rows, remarks=remarks
    )


def comparison_page(comparison: Comparison[Move], shown: Method) -> str:
    subject = comparison.subject
    return _templates.get_template("tree.html").render(
        introduction=subject.introduction,
        headers=HEADERS,
        rows=comparison.rows(),
        remarks=comparison.remarks(),
        titles=TITLES,
        shown=shown,
        kind=subject.kind,
        pieces=Markup("".join(chess.svg.PIECES.values()) if subject.kind == "chess" else ""),
        trees={
            method: Outliner(recording, MOST_SHOWN, MOVES_BESIDE_BEST).outline()
            for method, recording in comparison.recordings.items()
        },
    )

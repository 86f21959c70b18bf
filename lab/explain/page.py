"""`explain` as one web page that needs no network."""

from collections.abc import Sequence

from engine.reference.minimax import Move
from lab.explain.comparison import HEADERS, TITLES, Comparison
from lab.explain.outline import OutlineEntry, Outliner
from lab.explain.recording import MOST_SHOWN, Method
from lab.report.page import render_page

MOVES_BESIDE_BEST = 218  # no chess position has more


def table_page(
    introduction: str, headers: Sequence[str], rows: list[list[str]], remarks: list[str]
) -> str:
    return render_page(
        "explain.html", introduction=introduction, headers=headers, rows=rows, remarks=remarks
    )


def comparison_page(comparison: Comparison[Move], shown: Method) -> str:
    subject = comparison.subject
    return render_page(
        "tree.html",
        introduction=subject.introduction,
        headers=HEADERS,
        rows=comparison.rows(),
        remarks=comparison.remarks(),
        titles=TITLES,
        shown=shown,
        kind=subject.kind,
        trees={
            method: _as_json(Outliner(recording, MOST_SHOWN, MOVES_BESIDE_BEST).outline())
            for method, recording in comparison.recordings.items()
        },
    )


def _as_json(entry: OutlineEntry) -> dict[str, object]:
    """Leave out the empty fields, which would double the size of the page."""
    return {
        name: list(map(_as_json, value)) if isinstance(value, list) else value
        for name, value in vars(entry).items()
        if value
    }

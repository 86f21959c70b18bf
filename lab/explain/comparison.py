"""One position searched three ways, and what there is to say about it."""

from dataclasses import dataclass
from typing import Generic

from engine.reference.minimax import Move
from lab.explain.recording import Method, Recording, record
from lab.explain.subject import Subject, name_line
from lab.progress import Progress

TITLES = {
    Method.MINIMAX: "Minimax",
    Method.ALPHA_BETA: "Alpha-beta",
    Method.ORDERED: "Alpha-beta, ordered",
}
HEADERS = ("Search", "Value", "Nodes", "Leaves", "Best line")


@dataclass
class Comparison(Generic[Move]):
    subject: Subject[Move]
    recordings: dict[Method, Recording[Move]]
    compiled_nodes: int | None = None

    def rows(self) -> list[list[str]]:
        """Return a row for each search, in the columns of `HEADERS`."""
        return [
            [
                TITLES[method],
                self.subject.name_value(recording.root.value),
                f"{recording.root.size:,}",
                f"{recording.leaves:,}",
                " ".join(name_line(self.subject, recording.line)),
            ]
            for method, recording in self.recordings.items()
        ]

    def remarks(self) -> list[str]:
        full, pruned, ordered = (self.recordings[method].root for method in Method)
        assert full.value == pruned.value == ordered.value
        if full.size == 1:
            return ["The game is over, so there is nothing to search."]
        remarks = [
            f"All three find the value {self.subject.name_value(full.value)}. Alpha-beta visits "
            f"{pruned.size / full.size:.1%} of the nodes, and {ordered.size / full.size:.1%} with "
            "ordered moves.",
            f"The order is {self.subject.ordering}.",
        ]
        if ordered.size > pruned.size:
            remarks.append("Here the moves happened to come in a better order than that.")
        if self.compiled_nodes is not None:
            remarks.append(
                f"The compiled search visits {self.compiled_nodes:,} nodes at this depth. That "
                "counts its shallower passes, and the captures that it follows further."
            )
        return remarks

    def figures(self) -> dict[str, object]:
        """Return what `--json` prints."""
        searches = {
            method.value: {
                "value": recording.root.value,
                "nodes": recording.root.size,
                "leaves": recording.leaves,
                "line": name_line(self.subject, recording.line),
            }
            for method, recording in self.recordings.items()
        }
        return {
            "value": searches[Method.MINIMAX]["value"],
            "line": searches[Method.MINIMAX]["line"],
            "searches": searches,
            "compiled_nodes": self.compiled_nodes,
        }


def compare(subject: Subject[Move], depth: int) -> Comparison[Move]:
    with Progress("Leaves") as progress:
        recordings = {method: record(subject, depth, method, progress.advance) for method in Method}
    return Comparison(subject, recordings)

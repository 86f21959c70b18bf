"""A recorded search in words, cut down to a size that a person can read."""

import math
from dataclasses import dataclass, field
from typing import Generic

from engine.reference.minimax import Move
from lab.explain.recording import Recording, TreeNode


@dataclass
class OutlineEntry:
    """An entry describes a node, or a move that was cut off and has only a name and a picture."""

    move: str
    picture: str
    player: str = ""  # MAX or MIN; none at a leaf
    value: str = ""  # as "= 4", ">= 4" or "<= 4"
    alpha: str = ""
    beta: str = ""
    size: int = 0  # the nodes visited from here down
    is_best: bool = False  # on the best line
    is_best_so_far: bool = False  # better for its parent's player than every move before it
    narrows: bool = False  # its value raises its parent's alpha, or lowers its beta
    cut_count: int = 0
    why_cut: str = ""  # why the last `cut_count` moves from here were not searched
    children: list["OutlineEntry"] = field(default_factory=list)
    left_out: int = 0  # moves that were searched, but are not among `children`
    cut: list["OutlineEntry"] = field(default_factory=list)


class Outliner(Generic[Move]):
    """An outline keeps the whole levels that fit in `size` nodes. Below them it follows the PV,
    with `width` moves at each step."""

    def __init__(self, recording: Recording[Move], size: int, width: int) -> None:
        self._recording, self._subject, self._width = recording, recording.subject, width
        self._whole_plies = recording.plies_within(size)

    def outline(self) -> OutlineEntry:
        return self._entry(self._recording.root, [], {}, is_best=True)

    def _entry(
        self, node: TreeNode[Move], path: list[str], fallbacks: dict[str, list[str]], is_best: bool
    ) -> OutlineEntry:
        """Describe a node. `fallbacks` has the earlier lines that set alpha and beta, by player."""
        subject = self._subject
        sign = "=" if node.at_least == node.at_most else ">=" if node.value >= node.beta else "<="
        entry = OutlineEntry(
            move=path[-1] if path else "root",
            picture=subject.picture(),
            player="" if node.size == 1 else "MAX" if subject.is_max_to_move() else "MIN",
            value=f"{sign} {subject.name_value(node.value)}",
            alpha=subject.name_value(node.alpha),
            beta=subject.name_value(node.beta),
            size=node.size,
            is_best=is_best,
            cut_count=node.cut_count,
        )
        if node.cut_count:
            entry.why_cut = why_cut(entry, subject.name_value(node.value), fallbacks)
        if is_best or len(path) < self._whole_plies:
            self._add_children(entry, node, path, fallbacks)
        return entry

    def _add_children(
        self,
        entry: OutlineEntry,
        node: TreeNode[Move],
        path: list[str],
        fallbacks: dict[str, list[str]],
    ) -> None:
        width = len(node.moves) if len(path) < self._whole_plies else self._width
        sign, best_so_far = 1 if entry.player == "MAX" else -1, -math.inf
        for index, move in enumerate(node.moves):
            line = [*path, self._subject.name_move(move)]
            self._subject.play(move)
            if index >= len(node.children):
                entry.cut.append(OutlineEntry(line[-1], self._subject.picture()))
            else:
                child = node.children[index]
                if index < width or child is node.best:
                    is_best = entry.is_best and child is node.best
                    shown = self._entry(child, line, fallbacks, is_best)
                    shown.is_best_so_far = sign * child.value > best_so_far
                    shown.narrows = sign * child.value > (child.alpha if sign > 0 else -child.beta)
                    entry.children.append(shown)
                best_so_far = max(best_so_far, sign * child.value)
                if child.alpha < child.value < child.beta:
                    fallbacks = fallbacks | {entry.player: line}
            self._subject.undo()
        entry.left_out = len(node.children) - len(entry.children)


def why_cut(entry: OutlineEntry, value: str, fallbacks: dict[str, list[str]]) -> str:
    if entry.player == "MAX":
        found, other, bound = f"MAX can get {value} or more", "MIN", f"beta = {entry.beta}"
    else:
        found, other, bound = f"MIN can get {value} or less", "MAX", f"alpha = {entry.alpha}"
    return f"{found} here, and {other} already has {bound} from {' '.join(fallbacks[other])}"

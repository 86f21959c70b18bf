"""`explain` at the terminal."""

from collections.abc import Sequence

import rich.box
from rich.console import Console
from rich.table import Table
from rich.text import Text
from rich.tree import Tree

from core.fen import shorten
from engine.reference.minimax import Move
from lab.explain.comparison import HEADERS, TITLES, Comparison
from lab.explain.outline import OutlineEntry, Outliner
from lab.explain.recording import Method

MOST_NODES = 70
MOVES_BESIDE_BEST = 3
WIDTH_IN_A_FILE = 400


def print_comparison(comparison: Comparison[Move], shown: Method) -> None:
    subject, recording = comparison.subject, comparison.recordings[shown]
    root = Outliner(recording, MOST_NODES, MOVES_BESIDE_BEST).outline()
    tree = branch(root, by_picture=subject.kind == "tree")
    console = new_console()
    console.print(subject.introduction, subject.picture(), "", sep="\n")
    console.print(f"{TITLES[shown]}, with * on the best line:", tree, "")
    if recording.moves_by_ply.total() > MOST_NODES:
        console.print("This is a summary of a large tree. --html FILE draws more of it.\n")
    print_table(HEADERS, comparison.rows(), comparison.remarks())


def print_table(headers: Sequence[str], rows: list[list[str]], remarks: list[str]) -> None:
    table = Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for header in headers:
        is_text = header in (headers[0], HEADERS[-1])
        table.add_column(header, justify="left" if is_text else "right", overflow="fold")
    for row in rows:
        table.add_row(*row)
    new_console().print(table, "", *remarks, sep="\n")


def new_console() -> Console:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = WIDTH_IN_A_FILE
    return console


def branch(entry: OutlineEntry, by_picture: bool) -> Tree:
    """Draw a subtree. `by_picture` lists cut moves by what they lead to, as suits a typed tree."""
    tree = Tree(heading(entry))
    tree.children = [branch(child, by_picture) for child in entry.children]
    if entry.left_out:
        tree.add(Text(f"and {entry.left_out:,} more", "dim"))
    if entry.cut:
        names = ", ".join(each.picture if by_picture else each.move for each in entry.cut)
        tree.add(Text(f"cut {shorten(names, 60)}: {entry.why_cut}", "red"))
    return tree


def heading(entry: OutlineEntry) -> Text:
    words = ["*" * entry.is_best, entry.move, entry.player, entry.value]
    text = Text.assemble((" ".join(filter(None, words)), "bold" if entry.is_best else ""))
    if entry.player and (entry.alpha, entry.beta) != ("-inf", "+inf"):
        text.append(f"  alpha {entry.alpha}, beta {entry.beta}", "dim")
    if entry.player and not entry.children:
        text.append(f"  {entry.size:,} nodes", "dim")
        if entry.cut_count:
            text.append(f"  {entry.cut_count} cut", "red")
    return text

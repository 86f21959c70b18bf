"""Tables and sentences at the terminal."""

import rich.box
import rich.table
from rich.console import Console, Group, RenderableType
from rich.text import Text

from lab.stats import wording
from lab.stats.summary import Summary

WIDTH_IN_A_FILE = 200


def print_summary(summary: Summary) -> None:
    print_tables(wording.tables(summary))
    for sentence in wording.sentences(summary):
        print(printable(sentence))


def print_tables(tables: list[wording.TextTable]) -> None:
    console = Console()
    if not console.is_terminal:
        console.width = WIDTH_IN_A_FILE
    console.print(Group(*map(render, tables)))


def render(table: wording.TextTable) -> RenderableType:
    """Every cell is a Text, so that brackets in a name are not taken for markup."""
    shown = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False)
    for column, header in enumerate(table.headers):
        heading = Text(printable(header))
        shown.add_column(heading, justify="right" if column else "left", overflow="fold")
    for row in table.rows:
        shown.add_row(*(Text(printable(cell)) for cell in row))
    return Group(Text(table.title, style="bold underline"), shown, "")


def printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)

"""Finds each FEN and its label in a text file: lines, tables, `.plain` or lichess's JSON."""

import json
import re
from collections.abc import Callable, Iterable, Iterator

from lab.data.labels import Label, Notation, Viewpoint, label_of, parse_label
from lab.data.tables import Table
from lab.formats.epd import COMMENT_MARKS, match_position
from lab.formats.skips import Skips
from lab.progress import note

FenFields = tuple[str, ...]  # all six; a counter that is absent is ""
Entry = tuple[int, FenFields, Label]  # with its line
EntryReader = Callable[[Iterable[str], Viewpoint | None, Skips], Iterator[Entry]]

ROW_NUMBER = re.compile(r'(?:[\s"]*+\d++"?[,;\t|])?')  # as pandas and R put before a row
PLAIN_ENTRY = re.compile(r"^fen .*\n\s*(?:move|score|ply|result) ", re.MULTILINE)
JSON_ENTRY = re.compile(r'^[ \t]*\{.*"(?:fen|evals)"', re.MULTILINE)
PLAIN_POINTS = {"1": 1.0, "0": 0.5, "-1": 0.0}
PLAIN_NO_SCORE = "32002"  # Stockfish's VALUE_NONE, which marks a position as not to be learnt


def reader_for(head: str) -> EntryReader:
    """Choose the reader for a file that starts with this text."""
    if JSON_ENTRY.search(head):
        return lichess_entries
    return plain_entries if PLAIN_ENTRY.search(head) else line_entries


def line_entries(
    lines: Iterable[str], viewpoint: Viewpoint | None, skips: Skips
) -> Iterator[Entry]:
    """Read a position from each line, by the columns of a header if there is one."""
    header = table = None
    for number, line in enumerate(lines, 1):
        if not line.strip(' \t,;|"'):
            continue
        has_position = line.count("/") >= 7  # a heading such as win/loss has fewer
        if not has_position and (found := Table.from_header(line, viewpoint)):
            header = found
            continue
        try:
            if header and has_position:  # a title can look like a header, but no row fits it
                fitting = header if header.split(line) else table
                if fitting and fitting != table:
                    note(f"{skips.path}: columns taken: {fitting}")
                header, table = None, fitting
            yield number, *(_in_row(line, table) if table else _in_line(line, viewpoint))
        except ValueError as error:
            if not line.lstrip().startswith(COMMENT_MARKS):
                skips.add(number, error)


def plain_entries(
    lines: Iterable[str], viewpoint: Viewpoint | None, skips: Skips
) -> Iterator[Entry]:
    """Read Stockfish's `.plain`: lines of `key value`, then `e`. Its labels are the mover's."""
    fields: dict[str, str] = {}
    start = 0
    for number, line in enumerate(lines, 1):
        key, value = (*line.strip().split(maxsplit=1), "", "")[:2]
        if key == "e" and fields:
            try:
                yield start, *_in_plain_entry(fields, viewpoint or Viewpoint.MOVER)
            except ValueError as error:
                skips.add(start, error)
            fields = {}
        elif key in ("fen", "move", "score", "ply", "result"):
            if key in fields:
                skips.add(start, "an entry without its closing e")
                fields = {}
            start = start if fields else number
            fields[key] = value
        elif key and not key.startswith(COMMENT_MARKS):
            skips.add(number, "not part of an entry")
    if fields:
        skips.add(start, "an entry without its closing e")


def lichess_entries(
    lines: Iterable[str], viewpoint: Viewpoint | None, skips: Skips
) -> Iterator[Entry]:
    """Read lichess's evaluations: White's score, in the first line of the deepest search."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            best = max(entry["evals"], key=lambda search: search["depth"])["pvs"][0]
            score = str(best["cp"]) if best.get("cp") is not None else f"#{best['mate']}"
            label = label_of(score, "", viewpoint or Viewpoint.WHITE, Notation.CERTAIN)
            yield number, _fen_fields(entry["fen"]), label
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            skips.add(number, "not a FEN with its evaluations")


def _in_line(line: str, viewpoint: Viewpoint | None) -> tuple[FenFields, Label]:
    if not (found := match_position(line) or match_position(ROW_NUMBER.sub("", line, count=1))):
        raise ValueError("no FEN")
    fields, rest = found.groups(""), found.string[found.end() :]
    if fields[4] and not fields[5] and not rest.strip(" \t;,"):  # four fields, and then a number
        fields, rest = (*fields[:4], "", ""), fields[4]
    return fields, parse_label(rest, viewpoint)


def _in_row(line: str, table: Table) -> tuple[FenFields, Label]:
    if not (row := table.split(line)):
        raise ValueError("not as many columns as the header")
    return _fen_fields(row["fen"]), table.label(row)


def _in_plain_entry(fields: dict[str, str], viewpoint: Viewpoint) -> tuple[FenFields, Label]:
    if missing := [key for key in ("fen", "score", "result") if key not in fields]:
        raise ValueError(f"an entry without {missing[0]}")
    if fields["result"] not in PLAIN_POINTS:
        raise ValueError(f"{fields['result'][:20]!r} is not 1, 0 or -1")
    if fields["score"] == PLAIN_NO_SCORE:
        raise ValueError("marked by its score as one to skip")
    label = label_of(fields["score"], "", viewpoint, Notation.CERTAIN)
    result, is_movers = PLAIN_POINTS[fields["result"]], viewpoint == Viewpoint.MOVER
    return _fen_fields(fields["fen"]), label._replace(result=result, result_is_movers=is_movers)


def _fen_fields(text: str) -> FenFields:
    if not (found := match_position(text)):
        raise ValueError("no FEN")
    return found.groups("")

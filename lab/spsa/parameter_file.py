"""Reads SPSA parameters: the lines of OpenBench and fishtest, or a table under a header."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from core.errors import InputError
from lab.files import read_text
from lab.progress import warn
from lab.spsa.parameters import LINE_FORM, Parameter

KINDS = ("int", "float")
LARGEST_NUMBER = 1e15
NUMBERS_IN_A_ROW = re.compile(r"\d\W+\d\S*\W+\d")  # which a title does not have
QUOTED_CELL = r'(?:^|[\t;|,]) *"(?:[^"]|"")*+"(?= *(?:[\t;|,]|$))'  # which may hold line breaks
ROW = re.compile(rf" *(?:#|//).*|(?:{QUOTED_CELL}|.)*", re.MULTILINE)
# The usual order of the columns, each with its headings, of which the first that is there counts.
HEADINGS = {
    "name": ("name", "parameter", "param", "option"),
    "type": ("type", "intfloat", "kind", "datatype", "dtype"),
    "start": ("start", "default", "initial", "init", "value", "current", "curr"),
    "min": ("min", "minimum", "minvalue", "low", "lower"),
    "max": ("max", "maximum", "maxvalue", "high", "upper"),
    "c_end": ("cend", "c", "step"),
    "r_end": ("rend", "r", "lr", "learningrate"),
}


def read_spsa_parameters(path: Path) -> list[Parameter]:
    """Read a file. A bad line is refused, since a run without it would tune something else."""
    parameters: dict[str, Parameter] = {}
    columns: list[int] | None = None
    for number, line in _rows(read_text(path)):
        try:
            fields = _fields(line.lstrip("#/ ").partition(" #")[0])
            if line.startswith(("#", "//", '"#')):
                if len(_named_columns(fields)) >= len(HEADINGS) - 1:  # a header as a comment
                    columns = _columns(fields)
            elif {"min", "max"} <= _named_columns(fields).keys():
                columns = _columns(fields)
            elif len(fields) == 1 and not NUMBERS_IN_A_ROW.search(line):
                warn(f"{path}:{number}: skipped, as it is no parameter")
            elif fields:
                parameter = _parse(_in_order(fields, columns))
                if parameters.setdefault(parameter.name.lower(), parameter) is not parameter:
                    raise ValueError(f"{parameter.name} is given twice")
                if not parameter.c_end:
                    warn(f"{path}:{number}: with a c_end of 0, {parameter.name} will not move")
        except (ValueError, csv.Error) as error:
            raise InputError(f"{path}:{number}: {error}") from None
    if not parameters:
        raise InputError(f"{path}: holds no lines of {LINE_FORM}")
    return list(parameters.values())


def parse_line(line: str) -> Parameter:
    """Read what `Parameter.line` wrote, or raise ValueError."""
    return _parse(_fields(line))


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """Yield each row on one line, with the number of the line where it begins."""
    number, at = 1, 0
    while at < len(text) and (row := ROW.match(text, at)):
        yield number, row[0].replace("\n", " ").strip()
        number, at = number + row[0].count("\n") + 1, row.end() + 1


def _fields(line: str) -> list[str]:
    """Split a line. Spreadsheets that separate by semicolons or tabs may write decimal commas."""
    separator = max("\t;|,", key=lambda mark: min(line.count(mark), len(HEADINGS) - 2))
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    fields = [field.strip() for field in row]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _named_columns(header: Sequence[str]) -> dict[str, int]:
    words = [re.sub(r"[\W_]", "", heading.lower()) for heading in header]
    return {
        column: words.index(heading)
        for column, headings in HEADINGS.items()
        for heading in reversed(headings)
        if heading in words
    }


def _columns(header: Sequence[str]) -> list[int] | None:
    """Return where each column stands, or None if that is the usual order."""
    named = _named_columns(header)
    usual = [column for column in HEADINGS if column != "type" or len(header) >= len(HEADINGS)]
    if len(header) == len(usual) and named.items() <= {(c, at) for at, c in enumerate(usual)}:
        return None
    if missing := [column for column in HEADINGS if column not in named and column != "type"]:
        raise ValueError(f"the header has no column {missing[0]}; it needs {LINE_FORM}")
    return [named[column] for column in HEADINGS if column in named]


def _in_order(fields: list[str], columns: list[int] | None) -> list[str]:
    if columns and len(fields) <= max(columns):
        raise ValueError("this line has fewer columns than the header")
    return [fields[place] for place in columns] if columns else fields


def _parse(fields: Sequence[str]) -> Parameter:
    """Read a line's fields, or raise ValueError. fishtest leaves out the type, and means int."""
    name, *rest = fields
    kind = rest.pop(0).lower() if rest and rest[0].lower() in KINDS else None
    if not kind and len(rest) == 6 and rest[0][:1].isalpha():
        raise ValueError(f"the type of {name} must be int or float, not {rest[0][:20]!r}")
    if not name or len(rest) != 5:
        raise ValueError(f"expected {LINE_FORM}")
    if {".", ","} <= set("".join(rest)):
        raise ValueError(f"{name} has both points and commas in its numbers; write only points")
    start, low, high, c_end, r_end = (_parse_number(name, text) for text in rest)
    if not low <= start <= high:
        raise ValueError(f"{name} needs a min below its max, and a start between them")
    if r_end <= 0 or c_end < 0 or (kind == "float" and not c_end):
        raise ValueError(f"{name} needs a c_end and an r_end above 0")
    if kind != "float" and (low % 1 or high % 1):
        low, high = math.ceil(low), math.floor(high)
        if kind is None or low > high:
            raise ValueError(f"{name} needs whole numbers for min and max, or the type float")
    return Parameter(name, kind or "int", max(low, min(start, high)), low, high, c_end, r_end)


def _parse_number(name: str, text: str) -> float:
    try:
        number = float(text.replace("\N{MINUS SIGN}", "-").replace(",", "."))
    except ValueError:
        number = math.nan
    if not abs(number) < LARGEST_NUMBER:
        raise ValueError(f"{name}: {text[:20]!r} is not a number")
    return number

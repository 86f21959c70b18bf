"""What is tuned, as the lines that OpenBench and fishtest read and write."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from core.errors import InputError
from engine.search.tunables import FORMER_NAMES, RANGES
from lab.files import read_lines
from lab.uci.client import EngineClient

USUAL_R_END = 0.002
KINDS = ("int", "float")
LINE_FORM = "name, int|float, start, min, max, c_end, r_end"
LARGEST_NUMBER = 1e15


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: str
    start: float
    low: float
    high: float
    c_end: float  # how far the two sides are from the present value, at the last iteration
    r_end: float  # how far a won game moves the value then, in units of c_end

    @property
    def is_integer(self) -> bool:
        return self.kind == "int"

    def clamp(self, value: float) -> float:
        return max(self.low, min(value, self.high))

    def option_value(self, value: float) -> str:
        return str(round(value)) if self.is_integer else _number(value)

    def line(self, start: float | None = None) -> str:
        first = _number(self.start) if start is None else self.option_value(start)
        numbers = map(_number, (self.low, self.high, self.c_end, self.r_end))
        return ", ".join([self.name, self.kind, first, *numbers])


def own_tunables(saved_names: Iterable[str] = ()) -> list[Parameter]:
    """Return the search's tunables. A saved run goes on with the former names that it has."""
    kept = {FORMER_NAMES[name]: name for name in saved_names if name in FORMER_NAMES}
    return [
        Parameter(kept.get(name, name), "int", it.default, it.low, it.high, it.step, USUAL_R_END)
        for name, it in RANGES.items()
    ]


def read_parameters(path: Path) -> list[Parameter]:
    parameters: dict[str, Parameter] = {}
    for number, line in enumerate(read_lines(path), 1):
        fields = _fields(line.partition(" #")[0])
        is_header = not parameters and {"min", "max"} <= set(map(str.lower, fields[1:]))
        if not fields or fields[0].startswith(("#", "//")) or is_header:
            continue
        try:
            parameter = parse_parameter(fields)
            if parameters.setdefault(parameter.name.lower(), parameter) is not parameter:
                raise ValueError(f"{parameter.name} is given twice")
        except ValueError as error:
            raise InputError(f"{path}:{number}: {error}") from None
    if not parameters:
        raise InputError(f"{path}: holds no lines of {LINE_FORM}")
    return list(parameters.values())


def _fields(line: str) -> list[str]:
    """Split a line. Spreadsheets that separate by semicolons or tabs may write decimal commas."""
    if "," in line and max(line.count(";"), line.count("\t")) < line.count(",") + 1:
        fields = line.split(",")
    else:
        fields = re.split(r"[;\t]", line.replace(",", "."))
    fields = [field.strip().strip('"').strip() for field in fields]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def parse_parameter(fields: Sequence[str]) -> Parameter:
    """Read a line's fields, or raise ValueError. fishtest leaves out the type, and means int."""
    name, *rest = fields
    kind = rest.pop(0).lower() if rest and rest[0].lower() in KINDS else "int"
    if not name or len(rest) != 5:
        raise ValueError(f"expected {LINE_FORM}")
    start, low, high, c_end, r_end = (_parse_number(name, text) for text in rest)
    if not low < high or not low <= start <= high:
        raise ValueError(f"{name} needs a min below its max, and a start between them")
    if c_end <= 0 or r_end <= 0:
        raise ValueError(f"{name} needs a c_end and an r_end above 0")
    if kind == "int" and (low % 1 or high % 1):
        raise ValueError(f"{name} needs whole numbers for min and max, or the type float")
    return Parameter(name, kind, start, low, high, c_end, r_end)


def select(parameters: list[Parameter], only: Iterable[str]) -> list[Parameter]:
    names = [name.strip().lower() for text in only for name in text.split(",") if name.strip()]
    by_name = {parameter.name.lower(): parameter for parameter in parameters}
    names = [name if name in by_name else FORMER_NAMES.get(name, name) for name in names]
    for name in names:
        if name not in by_name:
            raise InputError(f"--only {name}: no such parameter; --list shows them")
    return [parameter for name, parameter in by_name.items() if name in names or not names]


def require_accepted(parameters: Iterable[Parameter], engine: EngineClient) -> None:
    """Refuse what the engine would ignore or clamp, since the games would then tell nothing."""
    for parameter in parameters:
        name, key = parameter.name, parameter.name.lower()
        if option := engine.options.get(key):
            kind, low, high = option.kind, option.minimum, option.maximum
        elif engine.is_taipan and (known := RANGES.get(FORMER_NAMES.get(key, key))):
            kind, low, high = "spin", known.low, known.high
        else:
            engine.configure({name: parameter.option_value(parameter.start)})  # names the mistake
            continue
        if kind not in ("spin", "string"):
            raise InputError(f"{name} is not a numeric option of {engine.name}")
        if kind == "spin" and not parameter.is_integer:
            raise InputError(f"{name} takes whole numbers in {engine.name}; give it the type int")
        if (low is not None and parameter.low < low) or (
            high is not None and parameter.high > high
        ):
            raise InputError(
                f"{name} ranges from {_number(parameter.low)} to {_number(parameter.high)}, "
                f"but {engine.name} allows only {low} to {high}"
            )


def _parse_number(name: str, text: str) -> float:
    try:
        number = float(text.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        number = math.nan
    if not abs(number) < LARGEST_NUMBER:
        raise ValueError(f"{name}: {text[:20]!r} is not a number")
    return number


def _number(value: float) -> str:
    return f"{value:.0f}" if value == round(value) else f"{value:.9g}"

"""Parameter files: the evaluation's weights as TOML that a person can read and edit."""

import difflib
import json
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.errors import InputError, refuse_newer_format
from core.text import STRAY_MARKS, decode
from eval import NETWORK_NAME
from eval.evaluator import MAX_EVALUATION
from eval.network.file import is_network_file
from eval.terms import TERMS, WEIGHT_COUNT, Term
from eval.wdl import WdlModel

FORMAT = 1
MAX_FILE_SIZE = 1_000_000
PHASES = ("middlegame", "endgame")
GROUPS = tuple(dict.fromkeys(term.group for term in TERMS))
SHIPPED_FOLDER = Path(__file__).with_name("parameters")


@dataclass(frozen=True)
class Parameters:
    """Weights in centipawns, indexed as `eval.terms` declares. Other groups' weights are 0."""

    groups: tuple[str, ...]
    middlegame: tuple[int, ...]
    endgame: tuple[int, ...]
    description: str = ""
    wdl: WdlModel | None = None

    @property
    def body(self) -> bytes:
        """Return the weights alone, without description or WDL model, as a network does."""
        return repr((self.groups, self.middlegame, self.endgame)).encode()

    @property
    def terms(self) -> list[Term]:
        return [term for term in TERMS if term.group in self.groups]


def load_parameters(name_or_file: str | Path) -> Parameters:
    """Load an evaluation that ships with Taipan, by its name, or else a parameter file."""
    shipped = {file.stem: file for file in SHIPPED_FOLDER.glob("*.toml")}
    if isinstance(name_or_file, str) and name_or_file.lower() in shipped:
        return parse_parameters(shipped[name_or_file.lower()].read_text(encoding="utf-8"))
    if name_or_file == NETWORK_NAME or is_network_file(Path(name_or_file)):
        raise InputError(f"{name_or_file} is a network, not parameters; `taipan train` fits those")
    return read_parameters(Path(name_or_file))


def read_parameters(path: Path) -> Parameters:
    try:
        if not path.is_file():
            raise ValueError("not a file" if path.exists() else "no such file")
        if not path.stat().st_size:
            raise ValueError("the file is empty")
        if path.stat().st_size > MAX_FILE_SIZE:
            raise ValueError("not a Taipan network, and too large for a parameter file")
        return parse_parameters(_text_of(path.read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _text_of(content: bytes) -> str:
    try:
        return decode(content).strip(STRAY_MARKS).replace("\r\n", "\n").replace("\r", "\n")
    except ValueError:
        raise ValueError("neither a network nor a parameter file of Taipan's") from None


def parse_parameters(text: str) -> Parameters:
    """Read TOML. What it lacks is left at 0, and a mistake is a ValueError that names its key."""
    document = tomllib.loads(text)
    version = next((value for key, value in document.items() if key.lower() == "format"), None)
    if type(version) is not int or version < 1:
        raise ValueError(
            f"not a parameter file: it needs the line `format = {FORMAT}`, without quotes"
        )
    refuse_newer_format(version, FORMAT)
    document = _table(document, "", ["format", "description", "wdl", *GROUPS])

    weights = {phase: [0] * WEIGHT_COUNT for phase in PHASES}
    groups = tuple(group for group in GROUPS if group in document)
    if not groups:
        raise ValueError(f"it has none of the groups {', '.join(GROUPS)}")
    for group in groups:
        terms = {term.name: term for term in TERMS if term.group == group}
        for name, entry in _table(document[group], group, terms).items():
            term = terms[name]
            by_phase = _table(entry, term.key, PHASES)
            for phase in PHASES:
                values = _numbers(by_phase.get(phase), term.shape, f"{term.key}.{phase}")
                weights[phase][term.first : term.indices.stop] = values
    return Parameters(
        groups,
        tuple(weights["middlegame"]),
        tuple(weights["endgame"]),
        str(document.get("description", "")),
        _wdl_model(document["wdl"]) if "wdl" in document else None,
    )


def _table(value: Any, key: str, known: Iterable[str]) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{key} must be a table with the keys {', '.join(known)}")
    table: dict[str, Any] = {}
    for name, entry in value.items():
        full_key = f"{key}.{name}".lstrip(".")
        if name.lower() in table:
            raise ValueError(f"{full_key} is given twice")
        if name.lower() not in known:
            similar = difflib.get_close_matches(name.lower(), list(known), n=1)
            raise ValueError(f"unknown key {full_key}" + "".join(f"; is it {s}?" for s in similar))
        table[name.lower()] = entry
    return table


def _numbers(value: Any, shape: tuple[int, ...], key: str) -> Iterator[int]:
    if value is None:
        raise ValueError(f"{key} is missing")
    if not shape:
        if type(value) not in (int, float) or not abs(value) <= MAX_EVALUATION or value % 1:
            raise ValueError(
                f"{key} must be a whole number within ±{MAX_EVALUATION}, not {value!r}"
            )
        yield int(value)
        return
    part = "row" if len(shape) > 1 else "number"
    if not isinstance(value, list) or len(value) != shape[0]:
        raise ValueError(f"{key} must be a list of {shape[0]} {part}s")
    for place, element in enumerate(value, start=1):
        yield from _numbers(element, shape[1:], f"{key}, {part} {place}")


def _wdl_model(value: Any) -> WdlModel:
    names = ("midpoint", "spread")
    table = _table(value, "wdl", names)
    coefficients = []
    for name in names:
        bare, full = _numbers(table.get(name), (2,), f"wdl.{name}")
        if min(bare, full) <= 0:
            raise ValueError(f"wdl.{name} must be above 0")
        coefficients.append((bare, full))
    return WdlModel(*coefficients)


def format_parameters(parameters: Parameters) -> str:
    """Write TOML by hand, as no library lines a board's numbers up in columns."""
    description = json.dumps(parameters.description, ensure_ascii=False).replace("\x7f", r"\u007f")
    lines = [
        "# Weights of Taipan's evaluation, in centipawns. Boards are drawn from White's side.",
        f"format = {FORMAT}",
        f"description = {description}",
    ]
    if wdl := parameters.wdl:
        lines += ["", "[wdl]  # for a bare board and for a full one"]
        lines += [f"midpoint = {[round(value) for value in wdl.midpoint]}"]
        lines += [f"spread = {[round(value) for value in wdl.spread]}"]
    for term in parameters.terms:
        lines += ["", f"[{term.key}]" + (f"  # {term.meaning}" if term.meaning else "")]
        for phase, weights in zip(PHASES, (parameters.middlegame, parameters.endgame), strict=True):
            lines.append(f"{phase} = {_formatted([weights[i] for i in term.indices], term.shape)}")
    return "\n".join(lines) + "\n"


def _formatted(values: list[int], shape: tuple[int, ...]) -> str:
    if len(shape) < 2:
        return str(values if shape else values[0])
    rows = (values[start : start + shape[1]] for start in range(0, len(values), shape[1]))
    return "[\n" + "".join(f"  [{', '.join(f'{v:4}' for v in row)}],\n" for row in rows) + "]"

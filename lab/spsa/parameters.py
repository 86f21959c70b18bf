"""What is tuned, as the lines that OpenBench and fishtest read and write."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from core.errors import InputError
from engine.search.tunables import FORMER_NAMES, RANGES, RETIRED
from lab.uci.client import EngineClient
from lab.uci.options import NUMBER, AdvertisedOption

USUAL_R_END = 0.002
LEAST_INTEGER_PERTURBATION = 0.5
LINE_FORM = "name, int|float, start, min, max, c_end, r_end"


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
        name = '"' + self.name.replace('"', '""') + '"' if "," in self.name else self.name
        return ", ".join([name, self.kind, first, *numbers])


def own_tunables(besides: Iterable[Parameter] = ()) -> list[Parameter]:
    """Return the search's tunables, but for those that `besides` has under any of their names."""
    taken = {FORMER_NAMES.get(each.name, each.name) for each in besides}
    return [
        Parameter(name, "int", it.default, it.low, it.high, it.step, USUAL_R_END)
        for name, it in RANGES.items()
        if name not in taken
    ]


def numeric_options(engine: EngineClient) -> list[Parameter]:
    """Return an engine's spin options, with the c_end that fishtest suggests for their ranges."""
    parameters = []
    for option in engine.options.values():
        low, high = option.minimum, option.maximum
        if option.kind == "spin" and 0 < high - low < math.inf and NUMBER.fullmatch(option.default):
            kind = "float" if option.takes_decimals else "int"
            start, c_end = max(low, min(float(option.default), high)), (high - low) / 20
            if kind == "int":
                c_end = max(c_end, LEAST_INTEGER_PERTURBATION)
            parameters.append(Parameter(option.name, kind, start, low, high, c_end, USUAL_R_END))
    if not parameters:
        raise InputError(f"{engine.name} has no numeric options with a range")
    return parameters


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
        option = engine.options.get(key)
        known = (RANGES | RETIRED).get(FORMER_NAMES.get(key, key))
        if not option and engine.is_taipan and known:
            option = AdvertisedOption(name, "spin", minimum=known.low, maximum=known.high)
        if not option:
            engine.configure({name: parameter.option_value(parameter.start)})  # names the mistake
        elif option.kind not in ("spin", "string"):
            raise InputError(f"{name} is not a numeric option of {engine.name}")
        elif option.kind == "spin" and not (parameter.is_integer or option.takes_decimals):
            raise InputError(f"{name} takes whole numbers in {engine.name}; give it the type int")
        elif parameter.low < option.minimum or parameter.high > option.maximum:
            raise InputError(
                f"{name} ranges from {_number(parameter.low)} to {_number(parameter.high)}, "
                f"but {engine.name} allows only {option.range}"
            )


def _number(value: float) -> str:
    return f"{value:.0f}" if value == round(value) else f"{value:.9g}"

"""The options that an engine advertises, and which values they take."""

import math
import re
from dataclasses import dataclass

OPTION_LINE = re.compile(r"^\s*option\s+name\s+(.+?)\s+type\s+(\w+)(.*)", re.MULTILINE)
WHOLE_NUMBER = re.compile(r"[-+]?[0-9]+")
NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
NOT_PRESSED = ("false", "no", "off", "0")


@dataclass(frozen=True)
class AdvertisedOption:
    name: str
    kind: str  # check, spin, combo, button or string
    default: str = ""
    minimum: float = -math.inf
    maximum: float = math.inf
    takes_decimals: bool = False  # UCI has no such spin, but tuners' builds advertise them
    choices: tuple[str, ...] = ()

    @property
    def range(self) -> str:
        return f"{self.minimum:.15g} to {self.maximum:.15g}"

    def checked(self, value: str) -> str:
        """Return the value as the engine spells it, or raise ValueError with what is allowed."""
        if self.kind in ("check", "combo"):
            choices = self.choices or ("true", "false")
            for choice in choices:
                if choice.lower() == value.lower():
                    return choice
            raise ValueError(f"one of {', '.join(choices)}")
        if self.kind == "spin":
            if not (NUMBER if self.takes_decimals else WHOLE_NUMBER).fullmatch(value):
                raise ValueError("a number" if self.takes_decimals else "a whole number")
            if not self.minimum <= float(value) <= self.maximum:
                raise ValueError(f"from {self.range}")
        return value

    def commands(self, value: str) -> list[str]:
        """Return what sets the option, which is nothing for a button that is left alone."""
        if self.kind == "button":
            return [] if value.lower() in NOT_PRESSED else [f"setoption name {self.name}"]
        return [f"setoption name {self.name} value {value or '<empty>'}"]


def parse_options(handshake: str) -> dict[str, AdvertisedOption]:
    """Return the options in an answer to `uci`, by their names in lower case."""
    options = {}
    for name, kind, rest in OPTION_LINE.findall(handshake):
        parts = re.split(r"\s(default|min|max|var)(?!\S)", rest)
        fields = [(key, text.strip()) for key, text in zip(parts[1::2], parts[2::2], strict=True)]
        numbers = {key: text for key, text in fields if NUMBER.fullmatch(text)}
        options[name.lower()] = AdvertisedOption(
            name,
            kind,
            default=dict(fields).get("default", ""),
            minimum=float(numbers.get("min", "-inf")),
            maximum=float(numbers.get("max", "inf")),
            takes_decimals=not all(map(WHOLE_NUMBER.fullmatch, numbers.values())),
            choices=tuple(text for key, text in fields if key == "var"),
        )
    return options

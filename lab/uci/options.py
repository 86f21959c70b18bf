"""The options that an engine advertises, and which values they take."""

import re
from dataclasses import dataclass

OPTION_LINE = re.compile(r"^\s*option\s+name\s+(.+?)\s+type\s+(\w+)(.*)", re.MULTILINE)


@dataclass(frozen=True)
class AdvertisedOption:
    name: str
    kind: str  # check, spin, combo, button or string
    default: str = ""
    minimum: int | None = None
    maximum: int | None = None
    choices: tuple[str, ...] = ()

    def checked(self, value: str) -> str:
        """Return the value as the engine spells it, or raise ValueError with what is allowed."""
        if self.kind in ("check", "combo"):
            choices = self.choices or ("true", "false")
            for choice in choices:
                if choice.lower() == value.lower():
                    return choice
            raise ValueError(f"one of {', '.join(choices)}")
        if self.kind == "spin":
            if not re.fullmatch(r"[-+]?[0-9]+", value):
                raise ValueError("a whole number")
            if (self.minimum is not None and int(value) < self.minimum) or (
                self.maximum is not None and int(value) > self.maximum
            ):
                raise ValueError(f"from {self.minimum} to {self.maximum}")
        return value

    def command(self, value: str) -> str:
        if self.kind == "button":
            return f"setoption name {self.name}"
        return f"setoption name {self.name} value {value or '<empty>'}"


def parse_options(handshake: str) -> dict[str, AdvertisedOption]:
    """Return the options in an answer to `uci`, by their names in lower case."""
    options = {}
    for name, kind, rest in OPTION_LINE.findall(handshake):
        parts = re.split(r"\s(default|min|max|var)(?!\S)", rest)
        fields = [(key, text.strip()) for key, text in zip(parts[1::2], parts[2::2], strict=True)]
        numbers = {key: int(text) for key, text in fields if re.fullmatch(r"-?[0-9]+", text)}
        options[name.lower()] = AdvertisedOption(
            name,
            kind,
            default=dict(fields).get("default", ""),
            minimum=numbers.get("min"),
            maximum=numbers.get("max"),
            choices=tuple(text for key, text in fields if key == "var"),
        )
    return options

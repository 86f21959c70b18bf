"""The layout of the PGN that Taipan writes."""

from collections.abc import Iterable, Mapping

LINE_WIDTH = 79


def exported_game(tags: Mapping[str, str], words: Iterable[str]) -> str:
    """Write a game, with the blank line that ends it. No word is broken over lines."""
    lines: list[str] = []
    for word in words:
        if lines and len(lines[-1]) + len(word) < LINE_WIDTH:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return "\n".join([*(_tag_pair(*tag) for tag in tags.items()), "", *lines, "", ""])


def _tag_pair(name: str, value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace('"', '\\"')
    return f'[{name} "{escaped}"]'

"""Counts what a reader leaves out of a file, so that nothing is dropped in silence."""

from pathlib import Path

from core.errors import InputError
from lab.progress import warn

CAUSES_SHOWN, PLACES_SHOWN = 5, 3


class Skips:
    """The places that were left out of one file. `what` heads the warning: "lines skipped"."""

    def __init__(self, path: Path | str, what: str, unit: str = "line") -> None:
        self.path, self.count = path, 0
        self._what, self._unit = what, unit
        self._places: dict[str, list[int]] = {}  # by cause, so that a common one hides no other

    def add(self, place: int, cause: Exception | str) -> None:
        """Note a place. Its cause goes to a terminal, so must quote the file's text by `repr`."""
        self.count += 1
        if str(cause) in self._places or len(self._places) < CAUSES_SHOWN:
            places = self._places.setdefault(str(cause), [])
            if len(places) < PLACES_SHOWN:
                places.append(place)

    def warn(self) -> None:
        if self.count:
            warn(f"{self.path}: {self._what}: {self.count:,} ({self})")

    def refusal(self, if_empty: str) -> InputError:
        """Make the error for a file of which nothing is left. It names the first cause."""
        if not self.count:
            return InputError(f"{self.path}: {if_empty}")
        cause, places = next(iter(self._places.items()))
        others = f"; none of the {self.count:,} can be used" if self.count > 1 else ""
        return InputError(f"{self.path}:{places[0]}: {cause}{others}")

    def __str__(self) -> str:
        shown = [
            ", ".join(f"{self._unit} {place}" for place in places) + f": {cause}"
            for cause, places in self._places.items()
        ]
        has_more = self.count > sum(map(len, self._places.values()))
        return "; ".join([*shown, "..."] if has_more else shown)

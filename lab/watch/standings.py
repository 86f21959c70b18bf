"""The standings of a match, kept up with its journal as that grows."""

from lab.formats.pgn import split_games
from lab.match.folder import MatchFolder
from lab.match.plan import sprt_of
from lab.report.match import MatchReport
from lab.report.page import render_page
from lab.stats import wording
from lab.stats.sprt import Sprt
from lab.stats.summary import summarise
from lab.stats.tally import Tally

MOST_POINTS = 200  # of the SPRT's path
BYTES_AT_ONCE = 1 << 22


class Standings:
    def __init__(self, folder: MatchFolder) -> None:
        self._folder, self._sprt = folder, sprt_of(folder.saved())
        self._tally = Tally()
        self._bytes_read = 0
        self._llrs: dict[int, float] = {}  # by the number of pairs
        self._view: dict[str, object] = {"verdict": "No game has finished yet."}

    def look(self) -> dict[str, object]:
        """Return the verdict, the tables as HTML, and the path of the SPRT."""
        if self._count_new_games():
            if (sprt := sprt_of(self._folder.saved())) != self._sprt:  # a match may gain one
                self._sprt, self._llrs = sprt, {}
            summary = summarise(self._tally, self._sprt)
            self._view = {
                "verdict": wording.sentences(summary)[0],
                "tables": render_page("tables.html", tables=wording.tables(summary)),
                "sprt": self._sprt and self._path(self._sprt),
            }
        return self._view

    def _count_new_games(self) -> bool:
        """Read whole records only, as the runner may be in the middle of one."""
        before = self._bytes_read
        with self._folder.journal_file.open("rb") as journal:
            while True:
                journal.seek(self._bytes_read)
                new = journal.read(BYTES_AT_ONCE)
                end = max((it.end() for it in self._folder.end_of_record.finditer(new)), default=0)
                if not end:
                    return self._bytes_read > before and bool(self._tally.pairings)
                for game in split_games(new[:end].decode(errors="replace").splitlines()):
                    self._tally.add(game)
                self._bytes_read += end

    def _path(self, sprt: Sprt) -> dict[str, object]:
        """The stride only ever doubles, so nearly all points are known from the time before."""
        history = next(iter(self._tally.pairings.values())).pair_history
        stride = 1 << (len(history) // MOST_POINTS).bit_length()
        self._llrs = {
            pairs: self._llrs[pairs] if pairs in self._llrs else _llr(sprt, history[:pairs])
            for pairs in [*range(0, len(history), stride), len(history)]
        }
        points = [(2 * pairs, llr) for pairs, llr in self._llrs.items()]
        return {"title": str(sprt), "lower": sprt.lower, "upper": sprt.upper, "points": points}


def _llr(sprt: Sprt, pairs: bytearray) -> float:
    return sprt.llr([pairs.count(half_points) for half_points in range(5)]) or 0.0


def report_of(folder: MatchFolder) -> bytes:
    """Return the match's report, made afresh if the saved one lacks games or is missing."""
    saved = folder.report_file
    is_own = saved.is_file() and not saved.is_symlink()
    if is_own and saved.stat().st_mtime >= folder.journal_file.stat().st_mtime:
        return saved.read_bytes()
    tally, settings = Tally(), folder.saved()
    report = MatchReport(tally)
    for game in folder.saved_games():
        report.add(game)
    if not tally.pairings:
        return render_page("unplayed.html").encode()
    return report.html(summarise(tally, sprt_of(settings)), settings).encode(errors="replace")

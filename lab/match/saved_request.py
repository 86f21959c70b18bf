"""Reads back from a folder what its match was asked to be, so that `--out DIR` alone goes on.

Folders of Taipan 0.1.0 have settings but no sources: they know a file by its checksum alone, and
not how many games were wanted. Their files are looked for in the current folder and beside them.
"""

import json
import re
from dataclasses import replace
from pathlib import Path

from core.errors import InputError
from lab.match.folder import MatchFolder
from lab.match.openings import NO_OPENINGS, fingerprint_of
from lab.match.plan import sprt_of
from lab.match.request import MatchRequest
from lab.match.rules import DrawRule, ResignRule, Rules
from lab.match.syzygy import SyzygyRule
from lab.run_folder import Settings
from lab.uci.limits import GoLimits
from lab.uci.spec import EngineSpec

FILE_SETTING = re.compile(r"(.+), checksum [0-9a-f]{16}")
OPENINGS_SUFFIXES = {".epd", ".pgn", ".fen", ".txt"}
LIMITS = ("tc", "movetime", "nodes", "depth")


def saved_request(folder: MatchFolder, typed: MatchRequest) -> MatchRequest:
    """Return the folder's request. What `typed` supplies is not looked for. Raises InputError."""
    try:
        return _read(folder, typed)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, IndexError) as error:
        raise InputError(f"{folder.settings_file} is damaged: {error!r}") from error


def _read(folder: MatchFolder, typed: MatchRequest) -> MatchRequest:
    settings, sources = folder.saved(), folder.saved("sources", optional=True)
    nearby = list(dict.fromkeys([Path.cwd(), folder.path.absolute().parent]))
    engines = [
        _engine(_part(settings | sources, f"engine {place} "), nearby)
        for place in range(1, max(int(settings["number of engines"]), 2) + 1)
    ]
    request = MatchRequest(
        engines=tuple(engines),
        each=sources.get("--each", ""),
        limits=_limits(_part(sources, "--") if sources else _shared_limits(settings, len(engines))),
        games=_number(sources, "--games"),
        openings=sources.get("--openings") or None,
        plies=_number(settings, "--plies"),
        seed=int(settings["--seed"]),
        gauntlet="--gauntlet" in settings,
        sprt=sprt_of(settings),
        rules=_rules(settings, sources, typed.rules),
    )
    if sources or typed.openings:
        return request
    return replace(request, openings=_find_openings(folder, request, nearby))


def _engine(words: Settings, nearby: list[Path]) -> EngineSpec:
    options = {name: it.removeprefix("<empty>") for name, it in _part(words, "option.").items()}
    folders = [Path(words.get("origin", it), words.get("dir", "")) for it in nearby]
    for name, value in options.items():
        if file := FILE_SETTING.fullmatch(value):
            if not (found := [it / file[1] for it in folders if (it / file[1]).is_file()]):
                raise InputError(
                    f"{words['name']} needs {file[1]}, which is not here; "
                    "run this where that file is, or give the whole command again"
                )
            options[name] = str(found[0])
    joined = words.get("arg", "")
    arguments = [joined] if any((it / joined).is_file() for it in folders) else joined.split()
    return EngineSpec(
        program=words["cmd"],
        arguments=tuple(json.loads(words["arguments"]) if "arguments" in words else arguments),
        folder=words.get("dir", ""),
        name=words["name"],
        options=options,
        limits=_limits(words),
        origin=words.get("origin", str(nearby[0])),
    ).with_files_found()


def _rules(settings: Settings, sources: Settings, typed: Rules) -> Rules:
    resign, draw = ([*map(int, settings.get(name, "").split())] for name in ("--resign", "--draw"))
    syzygy = None
    if "--syzygy" in settings and not typed.syzygy:
        syzygy = SyzygyRule.found_in(sources["--syzygy"], int(settings["--syzygy"].split()[0]))
    return Rules(
        chess960="--chess960" in settings,
        ponder="--ponder" in settings,
        resign=ResignRule(*resign) if resign else None,
        draw=DrawRule(*draw) if draw else None,
        syzygy=syzygy,
        margin=_number(settings, "--margin"),
        timeout=float(sources.get("--timeout", Rules.timeout)),
    )


def _find_openings(folder: MatchFolder, request: MatchRequest, nearby: list[Path]) -> str | None:
    wanted = folder.saved()["--openings"]
    files = [it for place in nearby for it in place.iterdir() if it.is_file()]
    books = [it for it in files if OPENINGS_SUFFIXES.intersection(it.suffixes)]
    books.sort(key=lambda book: book.stat().st_size)
    for source in [NO_OPENINGS, None, *map(str, books)]:
        if fingerprint_of(source, request.rules.chess960, request.plies) == wanted.split()[-1]:
            return source
    raise InputError(f"{folder.path} does not say where its {wanted} are; add --openings FILE")


def _shared_limits(settings: Settings, engines: int) -> Settings:
    """Take the limits that all engines have for those of the command."""
    return {
        word: settings.get(f"engine 1 {word}", "")
        for word in LIMITS
        if len({settings.get(f"engine {place + 1} {word}") for place in range(engines)}) == 1
    }


def _limits(words: Settings) -> GoLimits:
    movetime, nodes, depth = (_number(words, word) for word in LIMITS[1:])
    return GoLimits.parse(words.get("tc"), movetime, nodes, depth)


def _part(settings: Settings, prefix: str) -> Settings:
    return {
        name.removeprefix(prefix): it for name, it in settings.items() if name.startswith(prefix)
    }


def _number(settings: Settings, name: str) -> int | None:
    return int(settings[name]) if settings.get(name) else None

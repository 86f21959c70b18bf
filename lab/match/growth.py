"""Going on with a match that may have grown by more engines or an SPRT."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.errors import InputError
from lab.match.folder import MatchFolder
from lab.match.plan import MatchPlan, joined_of
from lab.match.request import DEFAULT_GAMES, DEFAULT_LIMITS, MatchRequest
from lab.match.saved_request import saved_request
from lab.match.schedule import MatchSchedule
from lab.progress import note
from lab.run_folder import Settings
from lab.stats.tally import game_number
from lab.uci.spec import SELF, EngineSpec, parse_engine

TAIPANS_OWN_NAME = re.compile(r"Taipan \d+\.\d+\.\S+(?: #\d+)?")


def whole_request(typed: MatchRequest, engines: Sequence[str], folder: MatchFolder) -> MatchRequest:
    """Complete a command. With fewer than two engines, it takes the rest from the folder."""
    if len(engines) < 2:
        request = _continued(typed, engines, folder)
    else:
        played = folder.settings_played_under()
        is_same = len(folder.saved_names()) == len(engines) and not joined_of(played)
        clocks = [is_same and f"engine {place + 1} tc" in played for place in range(len(engines))]
        specs = _with_former_names(list(map(typed.engine, engines, clocks)), played)
        request = replace(typed, engines=specs)
    if request.games or request.sprt:
        return request
    is_growing = 0 < len(folder.saved_names()) < len(engines)
    goes_on = len(engines) < 2 or is_growing or joined_of(folder.settings_played_under())
    return replace(request, games=_games_so_far(folder) if goes_on else DEFAULT_GAMES)


def in_saved_order(
    engines: list[EngineSpec], gauntlet: bool, folder: MatchFolder
) -> list[EngineSpec]:
    """Put the engines that join last, wherever they were named. A gauntlet keeps its first."""
    places = {name: place for place, name in enumerate(folder.saved_names())}
    if len(engines) <= len(places) and not joined_of(folder.settings_played_under()):
        return engines
    ordered = sorted(engines, key=lambda spec: places.get(spec.name, len(places)))
    return engines if gauntlet and ordered[0] != engines[0] else ordered


def with_joiners(plan: MatchPlan, folder: MatchFolder) -> MatchPlan:
    """Fit a plan to the folder that it has claimed: engines that are new there join now."""
    joined, new = joined_of(folder.saved()), len(plan.engines) - len(folder.saved_names())
    return replace(plan, joined=joined + (_openings_begun(folder),) * new if new else joined)


def _with_former_names(specs: list[EngineSpec], played: Settings) -> tuple[EngineSpec, ...]:
    """Keep the name under which an unnamed Taipan has played, since an upgrade changes its own."""
    places = (key.removesuffix("cmd") for key, it in played.items() if it == SELF)
    names = (played.get(f"{place}name", "") for place in places)
    typed = {spec.name for spec in specs}
    former = (name for name in names if TAIPANS_OWN_NAME.fullmatch(name) and name not in typed)
    return tuple(
        replace(spec, name=spec.name or next(former, "")) if spec.program == SELF else spec
        for spec in specs
    )


def _continued(typed: MatchRequest, engines: Sequence[str], folder: MatchFolder) -> MatchRequest:
    if not folder.has_settings:
        raise InputError(f"a match needs at least two engines, and {folder.path} holds no match")
    saved = saved_request(folder, typed)
    request = typed.over(saved)
    if not engines and (request.each, request.limits) != (saved.each, saved.limits):
        raise InputError(f"the engines in {folder.path} keep their limits and their --each")
    specs = [request.engine(text) for text in engines]
    has_limits = all(request.limits or parse_engine(it, request.each).limits for it in engines)
    if not has_limits and all(spec.limits != DEFAULT_LIMITS for spec in saved.engines):
        raise InputError(
            f"the engines in {folder.path} share no limit, so give the new one its own"
        )
    new = [spec for spec in specs if not any(_is_same(spec, old) for old in saved.engines)]
    # The limits and words that were typed are the new engine's, and not those of later ones.
    return replace(request, engines=(*saved.engines, *new), each=saved.each, limits=saved.limits)


def _is_same(named: EngineSpec, saved: EngineSpec) -> bool:
    """Tell whether an engine has joined already, as it has when the command is given again."""

    def essence(spec: EngineSpec) -> object:
        options = spec.options | spec.files | dict.fromkeys(("Ponder", "UCI_Chess960"))
        return spec.program, spec.arguments, spec.folder, spec.limits, options

    return named.name in ("", saved.name) and essence(named) == essence(saved)


def _games_so_far(folder: MatchFolder) -> int:
    if (saved := folder.saved("sources", optional=True).get("--games", "")).isdecimal():
        return int(saved)
    games = 2 * _openings_begun(folder)
    if not (games and folder.report_file.exists()):  # so it was cut off
        games = max(games, DEFAULT_GAMES)
    note(f"{folder.path} does not record --games, so {games} is taken; add --games N for more.")
    return games


def _openings_begun(folder: MatchFolder) -> int:
    settings = folder.saved()
    joined = joined_of(settings)
    schedule = MatchSchedule(len(folder.saved_names()), "--gauntlet" in settings, joined)
    games = folder.saved_games() if folder.journal_file.exists() else ()
    begun = (schedule.fixture(number).opening + 1 for number in map(game_number, games) if number)
    return max([0, *joined, *begun])

"""What the tests of matches, jobs and suites share."""

import contextlib
import json
import re
import subprocess
import sys
import time
from pathlib import Path

import chess.pgn
import psutil

import uci_main
from lab.cli import run_command

FAULTS = Path(__file__).with_name("faults")  # small files, each wrong or odd in one way
FAKE_ENGINE = Path(__file__).with_name("fake_engine.py")


def fake(words="", **options):
    """The ENGINE argument for the fake engine."""
    settings = " ".join(f'option.{name}="{value}"' for name, value in options.items())
    return f'cmd="{sys.executable}" arg="{FAKE_ENGINE}" {words} {settings}'


def match_arguments(out, *arguments):
    """A quick match from a few openings: add engines, and options that override these."""
    openings = out.with_name("openings.epd")
    moves = sorted(map(str, chess.Board().legal_moves))
    openings.write_text("".join(f"{chess.STARTING_FEN} moves {move}\n" for move in moves))
    quick = ["--depth", 1, "--games", 2, "--concurrency", 1, "--openings", openings]
    return ["match", "--out", out, *quick, *arguments]


def read_result(out):
    return json.loads((out / "result.json").read_text())


def printed_json(capsys, *arguments):
    capsys.readouterr()
    assert taipan(*arguments, "--json") == 0
    return json.loads(capsys.readouterr().out)


def game_numbers(out):
    return sorted(int(game.headers["TaipanGame"]) for game in read_games(out / "games.pgn"))


def saved_games(out):
    pgn = out / "games.pgn"
    return pgn.read_text().count("[Event ") if pgn.exists() else 0


def taipan(*arguments):
    """Run a command in this process and return its exit status."""
    return run_command([str(argument) for argument in arguments])


def refusal(capsys, *arguments):
    """The one line with which a command refuses bad input."""
    capsys.readouterr()
    assert taipan(*arguments) == 2
    notices = ("Warning", "Waiting")
    lines = [line for line in capsys.readouterr().err.splitlines() if not line.startswith(notices)]
    assert len(lines) == 1
    return lines[0]


@contextlib.contextmanager
def started(*command, **keywords):
    with subprocess.Popen([sys.executable, *map(str, command)], **keywords) as process:
        try:
            yield process
        finally:
            process.kill()


def started_taipan(*arguments, **keywords):
    return started(uci_main.__file__, *arguments, **keywords)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def traced_engines(folder):
    """By process id, the commands received by each fake engine whose Trace option is `folder`."""
    return {int(file.name): file.read_text().splitlines() for file in folder.iterdir()}


def engines_in_play(folder):
    """Count the traced engines that have begun a search in a game, and not just a trial."""
    return sum({"ucinewgame", "go depth 1"} <= set(got) for got in traced_engines(folder).values())


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_until_engines_are_gone(folder):
    assert traced_engines(folder)
    wait_until(lambda: not any(map(is_running, traced_engines(folder))), seconds=20)


def comments(game):
    """python-chess 1 and 2 keep comments in different attributes, and print them alike."""
    return re.findall(r"\{ (.*?) \}", str(game))


def read_games(path):
    """The games of a PGN file as python-chess reads them, all without errors."""
    with path.open(encoding="utf-8") as file:
        games = list(iter(lambda: chess.pgn.read_game(file), None))
    assert not any(game.errors for game in games)
    return games

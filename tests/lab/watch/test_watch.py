import contextlib
import http.client
import json
import os
import re
import shlex
import socket
import subprocess
import time
from urllib.parse import urlsplit

import chess
import psutil
import pytest
from playwright.sync_api import expect

from lab.match.folder import MatchFolder
from lab.watch.feed import QUESTION_BYTES
from lab.watch.games import is_running
from lab.watch.notes import LiveNotes
from lab.watch.pace import LONGEST_PAUSE, Pace
from lab.watch.standings import Standings, report_of
from tests.lab.pages import HOSTILE_NAMES, drawn, fits_a_phone, names_stay_text
from tests.lab.support import (
    fake,
    match_arguments,
    read_result,
    refusal,
    started_taipan,
    taipan,
    wait_until,
)

FOOLS_MATE = {"Style": "script", "Script": "f2f3,e7e5,g2g4,d8h4"}
NO_LISTENING = """import socket
def refuse(*_): raise PermissionError
socket.socket.bind = refuse
"""


def gated_match(tmp_path, *arguments):
    """A match of fool's mates, whose engines think about ply N until the file gate/N exists."""
    (gate := tmp_path / "gate").mkdir()
    engines = [
        fake(f"name={shlex.quote(name)}", Gate=gate, Score=score, **FOOLS_MATE)
        for name, score in zip(HOSTILE_NAMES, (31, -45), strict=True)
    ]
    limits = ["--tc", 600, "--openings", "none", "--concurrency", 1]
    return ["match", *engines, *limits, "--out", tmp_path / "match", *arguments]


def allow(tmp_path, *moves):
    for move in moves:
        (tmp_path / "gate" / move).touch()


@contextlib.contextmanager
def serving(*arguments):
    with started_taipan(*arguments, stdout=subprocess.PIPE, text=True) as process:
        yield process, re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]


def request(address, path, method="GET", **headers):
    with contextlib.closing(http.client.HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read()


def contents(folder):
    return {
        it: (it.stat().st_mtime_ns, it.is_file() and it.read_bytes()) for it in folder.rglob("*")
    }


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    out = tmp_path_factory.mktemp("finished") / "match"
    engines = fake("name=greedy", Style="greedy"), fake("name=random", Style="Mate In One")
    assert taipan(*match_arguments(out, *engines, "--games", 8, "--sprt", 0, 5)) == 0
    return out


def test_the_page_follows_a_match_into_its_report(tab, tmp_path):
    arguments = gated_match(tmp_path, "--games", 2, "--sprt", 0, 5, "--watch")
    with serving(*arguments) as (match, address):
        tab.goto(address)
        expect(tab.locator("h1")).to_have_text("No game has finished yet.")
        expect(tab.locator(".white.thinking .line")).to_have_text("1. f3")  # before it is played
        expect(tab.locator(".white .clock")).to_have_text(re.compile(r"9:\d\d"))
        assert tab.inner_text(".black .clock") == "10:00"
        assert drawn(tab) == chess.STARTING_BOARD_FEN

        allow(tmp_path, "1-0", "1-1", "1-2")
        expect(tab.locator(".black.thinking .line")).to_have_text("2... Qh4#")
        expect(tab.locator("article h2")).to_have_text("Game 1, after 2. g4")
        expect(tab.locator(".white .line")).to_have_text("2. g4")
        assert tab.locator(".score").all_inner_texts() == ["-0.45, depth 3", "+0.31, depth 3"]
        assert drawn(tab) == "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR"

        allow(tmp_path, "1-3")
        expect(tab.locator("article h2")).to_have_text("Game 2")
        expect(tab.locator("#tables")).to_contain_text("+0 =0 -1")
        expect(tab.locator("#sprt .graph")).to_contain_text("pass")
        assert tab.inner_text(".white .name") == HOSTILE_NAMES[1]
        assert names_stay_text(tab) and fits_a_phone(tab)

        (server,) = (it for it in psutil.Process(match.pid).children() if "watch" in it.cmdline())
        allow(tmp_path, "2-0", "2-1", "2-2", "2-3")
        expect(tab.locator("#listing tr")).to_have_count(2)
        assert match.wait() == 0 and not server.is_running()
    assert not (tmp_path / "match" / ".live").exists()


def test_watchers_that_stall_or_vanish_hold_up_no_move(tmp_path):
    out = tmp_path / "match"
    with started_taipan(*gated_match(tmp_path, "--games", 2)) as match:
        wait_until(lambda: (notes := LiveNotes(out)).workers() and notes.read(notes.workers()[0]))
        (worker,) = LiveNotes(out).workers()
        feed = ("127.0.0.1", LiveNotes(out).read(worker)["port"])
        with serving("watch", out) as (server, address), socket.create_connection(feed) as deaf:
            with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as browser:
                browser.sendall(b"GET /state HT")
                wait_until(lambda: json.loads(request(address, "/state")[1])["games"])
            deaf.settimeout(0.2)
            with pytest.raises(TimeoutError):  # it asks without reading, until the feed is stuck
                while True:
                    deaf.sendall(b"0 0".ljust(QUESTION_BYTES))
            psutil.Process(server.pid).suspend()
            allow(tmp_path, *(f"{game}-{ply}" for game in (1, 2) for ply in range(4)))
            assert match.wait(60) == 0
    assert read_result(out)["pairings"][0]["endings"] == {"checkmate": 2}


def test_only_the_match_is_served_and_nothing_is_changed(finished):
    before = contents(finished)
    with serving("watch", finished) as (_, address):
        assert request(address, "/") == (200, (finished / "report.html").read_bytes())
        assert json.loads(request(address, "/state")[1]) == {"running": False}
        for path in ("/match.json", "/../openings.epd", "/%2e%2e/openings.epd", "/.lock"):
            assert request(address, path)[0] == 404
        assert request(address, "/report", "DELETE")[0] == 501
        assert request(address, "/", Host="elsewhere.example")[0] == 403
        with pytest.raises((ConnectionError, TimeoutError)):  # it listens at one address alone
            socket.create_connection(("127.0.0.2", urlsplit(address).port), timeout=5)
    assert contents(finished) == before


@pytest.mark.parametrize("obstacle", ["sandbox", "file"])
def test_a_match_is_played_where_it_cannot_be_watched(obstacle, tmp_path, monkeypatch):
    (out := tmp_path / "match").mkdir()
    if obstacle == "file":
        (out / ".live").touch()
    else:
        (tmp_path / "sitecustomize.py").write_text(NO_LISTENING)
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    assert taipan(*match_arguments(out, fake(), fake(), "--draw-at", 0, 1, 0)) == 0
    assert read_result(out)["pairings"][0]["draws"] == 2 and not (out / ".live").is_dir()


def copy_of(finished, folder):
    for name in ("match.json", "games.pgn"):
        (folder / name).write_bytes((finished / name).read_bytes())
    return MatchFolder(folder)


def test_a_killed_match_is_over_and_gets_a_report_from_its_games(finished, tmp_path):
    folder, me = copy_of(finished, tmp_path), psutil.Process()
    LiveNotes(tmp_path).leave("runner", pid=me.pid, started=me.create_time())
    assert is_running(tmp_path)
    LiveNotes(tmp_path).leave("runner", pid=me.pid, started=0)  # its process id is another's now
    assert not is_running(tmp_path)
    assert b"greedy scored" in report_of(folder) and not folder.report_file.exists()
    folder.journal_file.write_text("")
    assert b"No game has finished" in report_of(folder)


def test_the_standings_count_whole_games_as_the_journal_grows(finished, tmp_path):
    """That is all there is to see of a match on a cluster."""
    folder = copy_of(finished, tmp_path)
    journal, standings = folder.journal_file.read_bytes(), Standings(folder)
    for size in [*range(0, len(journal), len(journal) // 11), len(journal)]:
        folder.journal_file.write_bytes(journal[:size])
        view = standings.look()
    (pairing,) = read_result(finished)["pairings"]
    assert "+{wins} ={draws} -{losses}".format(**pairing) in view["tables"]
    assert [games for games, _ in view["sprt"]["points"]] == [0, 2, 4, 6, 8]
    assert view["sprt"]["points"][-1][1] == pytest.approx(pairing["llr"])


def test_workers_are_asked_less_often_once_answers_outgrow_their_share():
    pace, me, now = Pace(), [psutil.Process().pid], time.monotonic() + 1000
    assert pace.allows(now, 0, me)
    assert not pace.allows(now, 60, me)
    assert pace.allows(time.monotonic() - LONGEST_PAUSE, 60, me)


def test_bad_input_is_named(finished, tmp_path, capsys):
    assert "no such folder" in refusal(capsys, "watch", tmp_path / "missing")
    assert "no match.json" in refusal(capsys, "watch", tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"--port {port} cannot" in refusal(capsys, "watch", finished, "--port", port)
    (tmp_path / "match.json").write_text('{"format": 99}')
    assert "format 99 is newer" in refusal(capsys, "watch", tmp_path)

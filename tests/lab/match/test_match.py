import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from core.errors import InputError
from lab.files import replace_file
from lab.match import runner
from lab.match.folder import MatchFolder
from tests.lab.support import (
    FAKE_ENGINE,
    engines_in_play,
    fake,
    game_numbers,
    match_arguments,
    printed_json,
    read_games,
    read_result,
    refusal,
    saved_games,
    started_taipan,
    taipan,
    traced_engines,
    wait_until,
    wait_until_engines_are_gone,
)

SAMPLE = Path(__file__).with_name("format1")
STRONG, WEAK = fake("name=strong"), fake("name=weak", Score=-700)
SHORT = ("--draw-at", 0, 2, 0, "--resign")

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def trace(tmp_path):
    (tmp_path / "trace").mkdir()
    return tmp_path / "trace"


def test_a_match_plays_pairs_and_stats_agrees_with_it(out, trace, capsys):
    engines = fake(Style="greedy", Trace=trace), fake("nodes=7", Trace=trace)
    assert taipan(*match_arguments(out, *engines, "--games", 5, "--concurrency", 2, "--log")) == 0
    assert "so 6 will be played" in capsys.readouterr().err
    games = sorted(read_games(out / "games.pgn"), key=lambda game: game.headers["TaipanGame"])
    assert [game.headers["White"] for game in games] == ["Fake 1.0", "Fake 1.0 #2"] * 3
    first_moves = [game.next().move for game in games]
    assert first_moves[::2] == first_moves[1::2] and len(set(first_moves)) == 3
    for game in games:
        assert game.end().board().result(claim_draw=True) == game.headers["Result"]
    assert read_result(out)["pairings"][0]["first"] == "Fake 1.0"
    assert printed_json(capsys, "stats", out / "games.pgn") == read_result(out)
    assert "> go nodes 7 depth 1\n" in (out / "logs/2-Fake_1.0_2.log").read_text()
    assert sum("ucinewgame" in lines for lines in traced_engines(trace).values()) <= 4
    wait_until_engines_are_gone(trace)


@pytest.mark.parametrize(("kind", "pairings"), [((), 3), (("--gauntlet",), 2)])
def test_round_robin_and_gauntlet(out, capsys, kind, pairings):
    assert taipan(*match_arguments(out, WEAK, STRONG, fake("name=third"), *SHORT, *kind)) == 0
    assert [each["games"] for each in read_result(out)["pairings"]] == [2] * pairings
    assert read_result(out)["engines"][-1]["name"] == "weak"
    assert "Crosstable" in capsys.readouterr().out


def test_a_match_needs_neither_the_engine_nor_its_compiler():
    code = "import sys, lab.commands.match; print(*sys.modules)"
    root = Path(runner.__file__).parents[2]
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert not {"core.jit", "engine.kernel", "eval", "llvmlite", "numba"} & set(modules)


def test_an_sprt_runs_until_it_decides_unless_capped(out, capsys):
    command = ["match", STRONG, WEAK, "--out", out, "--openings", "none", "--depth", 1, *SHORT]
    command += ["--sprt", 0, 100, "--concurrency", 2]
    assert taipan(*command, "--games", 4) == 0
    assert "will repeat" in capsys.readouterr().err
    assert read_result(out)["pairings"][0]["accepted"] is None
    assert taipan(*command) == 0
    (pairing,) = read_result(out)["pairings"]
    assert (pairing["accepted"], pairing["games"]) == ("H1", 2 * pairing["pairs"][4])
    assert printed_json(capsys, "stats", out) == read_result(out)
    assert taipan(*command) == 0
    assert saved_games(out) == pairing["games"]


def test_more_games_extend_a_match_and_other_changes_are_refused(out, capsys):
    weights = out.with_name("weights")
    weights.write_text("0")
    command = match_arguments(out, STRONG, fake(EvalFile=weights), *SHORT)
    assert taipan(*command) == 0
    before = (out / "games.pgn").read_text()
    assert "--seed was 1, is now 2" in refusal(capsys, *command, "--seed", 2)
    assert "engine 1 depth was 1, is now 2" in refusal(capsys, *command, "--depth", 2)
    assert "--plies was not set, is now 0" in refusal(capsys, *command, "--plies", 0)
    weights.write_text("1")
    assert "engine 2 option.EvalFile" in refusal(capsys, *command)
    weights.write_text("0")
    assert taipan(*command, "--games", 4) == 0
    assert (out / "games.pgn").read_text().startswith(before)
    assert game_numbers(out) == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "at least two engines"),
        (["no-such-engine"], "no-such-engine was not found"),
        ([fake(Hash=0)], "Hash must be from 1 to 64"),
        ([STRONG], "two engines have name=strong"),
        ([fake("arg=plain"), "--chess960"], "cannot play Chess960"),
        ([WEAK, "--tc", "fast"], "bad time control"),
        ([WEAK, "--tc", "1", "--movetime", 5], "not both"),
        ([WEAK, "--games", 0], "--games"),
        ([WEAK, "--resign-at", 600, 0], "--resign-at"),
        ([WEAK, "--openings", "absent.epd"], "absent.epd"),
        ([WEAK, fake(), "--sprt", 0, 5], "exactly two"),
        ([WEAK, "--concurrency", 10**25], "--concurrency"),
        ([WEAK, "--games", 10**25], "--games"),
        ([WEAK, "--tc", "9" * 400 + "/1"], "bad time control"),
        ([fake("arg=xboard")], "does not know the command uci; if it speaks UCI only on request"),
    ],
    ids=range(15),
)
def test_a_mistake_is_refused_before_anything_is_written(out, capsys, arguments, cause):
    assert cause in refusal(capsys, *match_arguments(out, STRONG, *arguments))
    assert not out.exists()


def test_engines_that_would_forfeit_under_a_limit_are_refused_with_the_cure(out, capsys):
    engines = fake("name=a arg=lacks-nodes"), fake("name=b arg=needs-2000"), fake("arg=needs-999")
    assert refusal(capsys, "match", *engines, "--nodes", 1000, "--out", out) == (
        "taipan: a ignores the limit in `go nodes 1000`: use --depth N instead; "
        "b gives no move for `go nodes 1000`: raise that limit, or use --depth N instead"
    )
    assert not out.exists()


def test_a_begun_match_goes_on_though_a_trial_would_refuse_it(out, capsys, monkeypatch):
    command = match_arguments(out, WEAK, fake("name=b nodes=9 arg=needs-2000"))
    with monkeypatch.context() as as_released:
        as_released.setattr("lab.match.entrants.lacking_limit", lambda *_: None)
        assert taipan(*command) == 0
    assert taipan(*command, "--games", 4) == 0
    assert "goes on as it began, although b gives no move" in capsys.readouterr().err
    assert game_numbers(out) == [1, 2, 3, 4]


def test_a_match_that_began_with_a_clock_in_spite_of_tc_inf_keeps_it(out, capsys):
    assert taipan(*match_arguments(out, STRONG, WEAK, "--tc", 60, *SHORT)) == 0
    lifted = match_arguments(out, STRONG, f"{WEAK} tc=inf", "--tc", 60, *SHORT)
    assert taipan(*lifted, "--games", 4) == 0
    assert "weak keeps the clock" in capsys.readouterr().err
    assert game_numbers(out) == [1, 2, 3, 4]
    assert MatchFolder(out).saved()["engine 2 tc"] == "60"


def test_an_ignored_limit_beside_another_gets_a_warning(out, capsys):
    command = match_arguments(out, WEAK, fake("name=a arg=lacks-depth"), "--nodes", 9, *SHORT)
    assert taipan(*command) == 0
    assert "a ignores the limit in `go depth 1`, so only" in capsys.readouterr().err
    assert read_result(out)["pairings"][0]["terminations"] == {"adjudication": 2}


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-32", "latin-1", "gzip"])
def test_games_that_were_saved_again_otherwise_are_left_alone(out, encoding):
    shutil.copytree(SAMPLE, out)
    text = (out / "games.pgn").read_text().replace("weak", "w\xe9ak")
    content = gzip.compress(text.encode()) if encoding == "gzip" else text.encode(encoding)
    (out / "games.pgn").write_bytes(content)
    folder = MatchFolder(out)
    with pytest.raises(InputError, match="UTF-8"), folder.claimed(folder.saved()):
        pass
    assert (out / "games.pgn").read_bytes() == content


def test_the_zeros_that_a_power_cut_leaves_are_cut_off(out):
    shutil.copytree(SAMPLE, out)
    whole = (out / "games.pgn").read_bytes()
    (out / "games.pgn").write_bytes(whole + bytes(300))
    folder = MatchFolder(out)
    with folder.claimed(folder.saved()):
        assert (out / "games.pgn").read_bytes() == whole


def test_a_match_does_not_append_to_its_own_openings(out, capsys):
    shutil.copytree(SAMPLE, out)
    command = match_arguments(out, STRONG, WEAK, "--openings", out / "games.pgn", "--plies", 1)
    assert "is also an input" in refusal(capsys, *command)


def test_a_network_that_fails_only_in_a_search_is_refused(out, capsys):
    out.with_name("net").write_text("0")
    broken = fake(EvalFile=out.with_name("net"), Fault="crash", FaultAtPly=0)
    assert "with this EvalFile: it exited" in refusal(capsys, *match_arguments(out, STRONG, broken))
    assert not out.exists()


def test_results_whose_games_were_moved_away_are_kept(out, capsys):
    shutil.copytree(SAMPLE, out)
    (out / "games.pgn").unlink()
    (out / "report.html").write_text("precious")
    assert "games.pgn is missing" in refusal(capsys, *match_arguments(out, STRONG, WEAK))
    assert (out / "report.html").read_text() == "precious"


def test_a_reader_of_the_result_file_does_not_end_the_match(out, monkeypatch):
    def replace_unless_playing(path, content):
        if saved_games(out) < 2:
            raise PermissionError
        replace_file(path, content)

    monkeypatch.setattr(runner, "replace_file", replace_unless_playing)
    assert taipan(*match_arguments(out, STRONG, WEAK, *SHORT)) == 0
    assert read_result(out)["pairings"][0]["games"] == 2


def test_a_folder_in_use_or_with_other_games_is_left_alone(out, capsys):
    with MatchFolder(out).claimed({}):
        assert "another match is running" in refusal(capsys, *match_arguments(out, STRONG, WEAK))
    (out / "match.json").unlink()
    (out / "games.pgn").write_text("precious")
    assert "not from taipan match" in refusal(capsys, *match_arguments(out, STRONG, WEAK))
    assert (out / "games.pgn").read_text() == "precious"


@pytest.mark.parametrize("cut", [1, 4, 40, 400])
def test_only_a_game_that_was_cut_short_is_dropped(out, cut):
    shutil.copytree(SAMPLE, out)
    whole = (SAMPLE / "games.pgn").read_bytes()
    (out / "games.pgn").write_bytes(whole[:-cut])
    folder = MatchFolder(out)
    with folder.claimed(folder.saved()):
        folder.save_game("next")
    kept = whole if cut == 1 else whole[: whole.rindex(b"[Event ")]
    before, _, last = (out / "games.pgn").read_bytes().rpartition(b"\n\n")
    assert (before.rstrip(), last) == (kept.rstrip(), b"next")


def test_a_folder_of_format_1_goes_on_and_a_newer_one_is_refused(out, capsys):
    shutil.copytree(SAMPLE, out)
    saved = json.loads((out / "match.json").read_text())
    for place in (1, 2):  # the sample holds no paths
        saved["settings"][f"engine {place} cmd"] = sys.executable
        saved["settings"][f"engine {place} arg"] = str(FAKE_ENGINE)
    (out / "match.json").write_text(json.dumps(saved))
    command = match_arguments(out, STRONG, WEAK, *SHORT, "--sprt", 0, 5, "--games", 4)
    assert taipan(*command) == 0
    assert "the program of weak has changed" in capsys.readouterr().err
    assert read_result(out)["pairings"][0]["pairs"] == [0, 0, 0, 0, 2]
    assert len({game.next().move for game in read_games(out / "games.pgn")}) == 2
    (out / "games.pgn").write_text((out / "games.pgn").read_text() * 2)
    assert "doubled" in refusal(capsys, *command)
    (out / "match.json").write_text(json.dumps(saved | {"format": 2}))
    assert "format 2" in refusal(capsys, *command)


@posix_only
def test_after_kill_9_no_game_is_lost_doubled_or_unpaired(out, trace):
    engines = fake(Delay=15, Trace=trace), fake(Trace=trace)
    command = match_arguments(out, *engines, *SHORT, "--games", 30, "--concurrency", 2)
    with started_taipan(*command):
        wait_until(lambda: saved_games(out) >= 3)
    wait_until_engines_are_gone(trace)
    before = (out / "games.pgn").read_text()
    assert saved_games(out) < 30
    assert taipan(*command) == 0
    assert (out / "games.pgn").read_text().startswith(before)
    assert game_numbers(out) == list(range(1, 31))
    assert sum(read_result(out)["pairings"][0]["pairs"]) == 15


@posix_only
@pytest.mark.parametrize(("how", "status"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_a_stop_in_a_long_move_leaves_no_engine_and_no_false_result(out, trace, how, status):
    command = match_arguments(out, fake(Delay=99_000, Trace=trace), fake(Trace=trace))
    with started_taipan(*command, start_new_session=True) as process:
        wait_until(lambda: engines_in_play(trace) == 2)
        os.killpg(process.pid, getattr(signal, how))
        assert process.wait(30) == status
    wait_until_engines_are_gone(trace)
    assert saved_games(out) == 0
    assert (out / "report.html").exists() == (how == "SIGINT")

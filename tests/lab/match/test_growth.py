"""Matches that go on from their folder, and gain engines, games or an SPRT."""

import itertools
import json
from collections import Counter

import pytest

from lab.match.schedule import MatchSchedule
from lab.uci.spec import parse_engine
from tests.lab.support import fake, match_arguments, read_games, read_result, refusal, taipan

A, B, C, D = (fake(f"name={name}") for name in "ABCD")
SHORT = ("--draw-at", 0, 1, 0)


@pytest.fixture
def out(tmp_path, monkeypatch):
    """These engines have names and are sound, so the slow trial of each is left out."""
    monkeypatch.setattr("lab.commands.match.admit", lambda specs, *_: list(specs))
    return tmp_path / "out"


def played(out):
    """Count the games by White, Black and opening."""
    return Counter(
        (game.headers["White"], game.headers["Black"], game.next().move)
        for game in read_games(out / "games.pgn")
    )


def assert_round_robin(out, names, games):
    openings = {opening for *_, opening in played(out)}
    assert len(openings) == games // 2
    sides = itertools.permutations(names, 2)
    assert played(out) == Counter((*pair, opening) for pair in sides for opening in openings)
    assert {sum(it["pairs"]) for it in read_result(out)["pairings"]} == {games // 2}


def forget_sources(out):
    """Make the folder one of Taipan 0.1.0, which differs in nothing else."""
    saved = json.loads((out / "match.json").read_text())
    del saved["sources"]
    (out / "match.json").write_text(json.dumps(saved))


@pytest.mark.parametrize("gauntlet", [False, True])
@pytest.mark.parametrize("joined", [(), (3,), (1, 1), (2, 7)])
def test_a_schedule_has_every_pair_once_and_keeps_its_earlier_numbers(gauntlet, joined):
    engines = 3 + len(joined)
    schedule = MatchSchedule(engines, gauntlet, joined)
    pairings = [it for it in itertools.combinations(range(engines), 2) if not (gauntlet and it[0])]
    for games in (2, 6, 20):
        wanted = [(*pairing, opening) for pairing in pairings for opening in range(games // 2)]
        assert Counter(map(schedule.fixture, schedule.numbers(games))) == Counter(2 * wanted)
    if joined:
        before = MatchSchedule(engines - 1, gauntlet, joined[:-1])
        assert all(schedule.fixture(n) == before.fixture(n) for n in before.numbers(2 * joined[-1]))


def test_engines_join_a_finished_tournament_with_just_the_missing_games(out, capsys):
    assert taipan(*match_arguments(out, A, B, *SHORT)) == 0
    before = (out / "games.pgn").read_text()
    growing = match_arguments(out, C, A, B, *SHORT)
    del growing[growing.index("--games") : growing.index("--concurrency")]
    for _ in range(2):  # as after Ctrl-C, when the same command must not mean more games
        assert taipan(*growing) == 0
        assert_round_robin(out, "ABC", 2)
    for _ in range(2):  # the second time, it has joined already
        assert taipan("match", D, "--out", out, "--games", 4, "--concurrency", 1) == 0
    assert_round_robin(out, "ABCD", 4)
    assert (out / "games.pgn").read_text().startswith(before)
    assert "has changed" not in capsys.readouterr().err
    assert "engines was 4, is now 2" in refusal(capsys, *match_arguments(out, A, B, *SHORT))
    assert "--seed was 1, is now 2" in refusal(capsys, "match", "--out", out, "--seed", 2)
    assert "keep their limits" in refusal(capsys, "match", "--out", out, "--depth", 2)
    assert "exactly two" in refusal(capsys, "match", "--out", out, "--sprt", 0, 5)


def test_the_folder_alone_goes_on_from_anywhere(out, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "net").write_text("0")
    each = "--each", "option.EvalFile=net", "--each", "option.Hash=2"
    assert taipan(*match_arguments(out, A, B, *SHORT, *each, "--games", 4)) == 0
    whole = (out / "games.pgn").read_text()
    (out / "games.pgn").write_text(whole[: whole.index("[Event ", 1)])
    monkeypatch.chdir(out)
    assert taipan("match", "--out", ".", "--concurrency", 1) == 0
    assert_round_robin(out, "AB", 4)
    settings = json.loads((out / "match.json").read_text())["settings"]
    assert settings["engine 1 option.Hash"] == settings["engine 2 option.Hash"] == "2"


def test_a_folder_without_sources_goes_on_and_gains_an_sprt(out, capsys, tmp_path):
    (tmp_path / "net").write_text("-700")
    weak = fake("name=weak", EvalFile=tmp_path / "net")
    assert taipan(*match_arguments(out, A, weak, "--resign-at", 600, 1)) == 0
    forget_sources(out)
    book = (tmp_path / "openings.epd").rename(tmp_path / "hidden")
    assert "add --openings FILE" in refusal(capsys, "match", "--out", out)
    book.rename(tmp_path / "renamed.epd")
    assert taipan("match", "--out", out) == 0
    assert "does not record --games, so 2 is taken" in capsys.readouterr().err
    forget_sources(out)
    assert taipan("match", "--out", out, "--sprt", 0, 200, "--concurrency", 1) == 0
    (pairing,) = read_result(out)["pairings"]
    assert pairing["accepted"] == "H1" and pairing["wins"] == pairing["games"] > 2
    assert "--sprt was 0 200" in refusal(capsys, "match", "--out", out, "--sprt", 0, 5)


def test_a_match_goes_on_by_its_whole_command_after_an_upgrade(out, capsys, monkeypatch):
    former = ["Taipan 0.0.1", "Taipan 0.0.1 #2"]
    assert taipan(*match_arguments(out, *(f"name='{name}'" for name in former), *SHORT)) == 0
    forget_sources(out)
    monkeypatch.setattr("lab.match.plan._checksum", lambda files: "of another network")
    assert taipan(*match_arguments(out, "self", "self", *SHORT, "--games", 4)) == 0
    assert "the program of Taipan 0.0.1 has changed" in capsys.readouterr().err
    assert_round_robin(out, former, 4)


def test_a_renamed_engine_is_refused_with_a_cure_that_works(out, capsys):
    assert taipan(*match_arguments(out, A, B, *SHORT)) == 0
    line = refusal(capsys, *match_arguments(out, A, C, *SHORT))
    assert "engine 2 name was B, is now C; give --out alone" in line
    assert taipan("match", "--out", out) == 0


def test_a_folder_that_holds_no_match_or_a_damaged_one_is_refused(out, capsys):
    assert "holds no match" in refusal(capsys, "match", "--out", out)
    out.mkdir()
    (out / "match.json").write_text('{"format": 1, "settings": {"number of engines": "2"}}')
    assert "damaged" in refusal(capsys, "match", "--out", out)


def test_an_engines_own_words_count_before_those_for_each():
    each = "cmd=other tc=5 option.hash=8 option.Threads=2 arg=-x"
    own = parse_engine("cmd=mine st=1 option.Hash=64 arg=-y", each)
    assert (own.program, own.arguments, str(own.limits)) == ("mine", ("-y", "-x"), "movetime 1000")
    assert own.options == {"Hash": "64", "Threads": "2"}
    assert [parse_engine(it, each).program for it in ("self", "name=a")] == ["self", "other"]
    with pytest.raises(ValueError, match=r"--each .* unknown word hash="):
        parse_engine("self", "hash=8")

import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from engine.search.tunables import RANGES
from lab.spsa.folder import SpsaFolder
from tests.lab.support import fake, refusal, started_taipan, taipan, wait_until

SAMPLE = Path(__file__).with_name("format1")

# The fake engine resigns when its Score is -600 or less, so the higher Score is the stronger.
SCORE = "Score, int, -610, -700, -500, 20, 0.1"


@pytest.fixture
def spsa(tmp_path):
    def arguments(line, *more):
        (tmp_path / "lines").write_text(line)
        quick = ["--engine", fake(), "--depth", 1, "--openings", "none", "--concurrency", 1]
        files = ["--parameters", tmp_path / "lines", "--out", tmp_path / "out"]
        return ["spsa", "--resign", "--iterations", 3, *quick, *files, *more]

    return arguments


def rows(folder):
    log = folder / "iterations.csv"
    return [line.split(",") for line in log.read_text().splitlines()[1:]] if log.exists() else []


def test_a_value_moves_toward_the_side_that_wins(spsa, tmp_path, capsys):
    out = tmp_path / "out"
    assert taipan(*spsa(SCORE)) == 0
    values = [-610, *(float(row[-1]) for row in rows(out))]
    assert values == sorted(set(values))
    assert {tuple(row[1:4]) for row in rows(out)} == {("2", "0", "0"), ("0", "0", "2")}
    assert (out / "tuned.txt").read_text() == SCORE.replace("-610", f"{values[-1]:.0f}")
    assert "<svg" in (out / "report.html").read_text()

    whole = (out / "iterations.csv").read_bytes()
    (out / "iterations.csv").write_bytes(whole[:-4])
    assert taipan(*spsa(SCORE)) == 0
    assert (out / "iterations.csv").read_bytes() == whole
    assert "--seed was 1, is now 2" in refusal(capsys, *spsa(SCORE, "--seed", 2))
    elsewhere = fake(f'dir="{tmp_path}"')
    assert "dir was not set" in refusal(capsys, *spsa(SCORE, "--engine", elsewhere))
    assert (out / "iterations.csv").read_bytes() == whole
    (out / "iterations.csv").unlink()
    assert "is missing" in refusal(capsys, *spsa(SCORE))


def test_a_begun_run_opens_in_spite_of_tc_inf_and_of_a_trial(spsa, capsys, monkeypatch):
    options = "--tc", 60, "--iterations", 1
    assert taipan(*spsa(SCORE, *options)) == 0
    monkeypatch.setattr("lab.commands.spsa.lacking_limit", lambda *_: "it lacks a limit")
    capsys.readouterr()
    assert taipan(*spsa(SCORE, *options, "--engine", fake("tc=inf"))) == 0
    printed = capsys.readouterr()
    assert "keeps the clock" in printed.err and "it lacks a limit" in printed.err
    assert "After 1 of 1" in printed.out


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_writes_the_results_so_far(spsa, tmp_path):
    with started_taipan(*spsa(SCORE, "--iterations", 10**5), start_new_session=True) as process:
        wait_until(lambda: rows(tmp_path / "out"))
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(30) == 130
    reached = float(rows(tmp_path / "out")[-1][-1])
    assert (tmp_path / "out" / "tuned.txt").read_text().startswith(f"Score, int, {reached:.0f},")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Hash, int, 16, 1, 128, 4, 0.002", "allows only 1 to 64"),
        ("Hash, float, 16, 1, 64, 4, 0.002", "give it the type int"),
        ("Hsah, int, 16, 1, 64, 4, 0.002", "has no option Hsah"),
        ("Ponder, int, 0, 0, 1, 1, 0.002", "not a numeric option"),
    ],
)
def test_what_the_engine_would_not_take_is_refused(spsa, tmp_path, capsys, line, message):
    assert message in refusal(capsys, *spsa(line))
    assert not (tmp_path / "out").exists()


def test_another_engines_numeric_options_are_listed_and_can_be_chosen(tmp_path, capsys):
    assert taipan("spsa", "--engine", fake(), "--list") == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0] == "Hash, int, 16, 1, 64, 3.15, 0.002"
    assert lines[-1] == "Weight, float, 1.5, 0.5, 2.5, 0.1, 0.002"
    quick = ["--depth", 1, "--iterations", 1, "--openings", "none", "--out", tmp_path]
    assert taipan("spsa", "--engine", fake(Score=-700), "--resign", "--only", "weight", *quick) == 0
    assert (tmp_path / "tuned.txt").read_text() == lines[-1]


def test_a_name_like_a_formula_stays_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", "@SUM(1)", "-x", "plain"]
    with SpsaFolder(tmp_path).claimed({f"parameter {name}": "" for name in names}):
        assert (tmp_path / "iterations.csv").read_text().endswith(",'=1+1,'@SUM(1),'-x,plain\n")
    assert SpsaFolder(tmp_path).saved_names() == names


def test_a_run_does_not_replace_its_own_parameter_file(spsa, tmp_path, capsys):
    out = shutil.copytree(SAMPLE, tmp_path / "out")
    (out / "tuned.txt").write_text(SCORE)
    assert "is also an input" in refusal(capsys, *spsa(SCORE, "--parameters", out / "tuned.txt"))
    assert (out / "tuned.txt").read_text() == SCORE


def test_taipans_own_constants_are_the_default(kernel, tmp_path, capsys):
    assert taipan("spsa", "--list") == 0
    assert [line.split(",")[0] for line in capsys.readouterr().out.splitlines()] == list(RANGES)
    quick = ["--depth", 1, "--iterations", 1, "--openings", "none", "--out", tmp_path]
    assert "--parameters FILE" in refusal(capsys, "spsa", "--engine", fake(), *quick)
    assert taipan("spsa", *quick) == 0
    (row,) = rows(tmp_path)
    assert len(row) == 4 + len(RANGES)


def test_a_run_that_names_a_tunable_by_its_former_name_goes_on(kernel, tmp_path):
    out = shutil.copytree(SAMPLE.with_name("former_names"), tmp_path / "out")
    quick = ["--depth", 1, "--iterations", 2, "--openings", "none", "--concurrency", 1]
    assert taipan("spsa", "--only", "tempi,probcut_margin", *quick, "--out", out) == 0
    assert [row[0] for row in rows(out)] == ["1", "2"]
    tuned = (out / "tuned.txt").read_text().splitlines()
    assert [line.split(",")[0] for line in tuned] == ["probcut_margin", "tempi"]


def test_a_released_run_of_all_tunables_goes_on_with_those_that_it_began_with(
    kernel, tmp_path, capsys
):
    sample = SAMPLE.with_name("all_tunables")
    out = shutil.copytree(sample, tmp_path / "out")
    quick = ["--depth", 1, "--iterations", 2, "--openings", "none", "--concurrency", 1]
    assert "another run" in refusal(capsys, "spsa", "--only", "clock_moves", *quick, "--out", out)
    assert taipan("spsa", *quick, "--out", out) == 0
    first, second = rows(out)
    assert [first] == rows(sample) and len(second) == len(first) < 4 + len(RANGES)

    settings = out / "spsa.json"
    settings.write_text(settings.read_text().replace("tempi, int, 35", "tempi, int, many"))
    assert "spsa.json is damaged" in refusal(capsys, "spsa", *quick, "--out", out)


def test_a_run_may_name_a_retired_tunable(kernel, tmp_path):
    (tmp_path / "lines").write_text("lmr_failed_low, int, 700, 0, 2048, 128, 0.002")
    quick = ["--depth", 1, "--iterations", 1, "--openings", "none", "--concurrency", 1]
    command = ["spsa", "--parameters", tmp_path / "lines", *quick, "--out", tmp_path / "out"]
    assert taipan(*command) == 0
    assert len(rows(tmp_path / "out")) == 1


def test_a_folder_of_format_1_goes_on_and_a_newer_one_is_refused(kernel, tmp_path, capsys):
    out = shutil.copytree(SAMPLE, tmp_path / "out")
    (tmp_path / "lines").write_text("BookDepth, int, 20, 0, 40, 2, 0.002")
    quick = ["--depth", 1, "--iterations", 3, "--openings", "none", "--concurrency", 1]
    command = ["spsa", "--parameters", tmp_path / "lines", *quick, "--out", out]
    assert taipan(*command) == 0
    assert rows(out)[:2] == rows(SAMPLE)
    assert [row[0] for row in rows(out)] == ["1", "3", "2"]
    (out / "spsa.json").write_text('{"format": 2}')
    assert "format 2 is newer" in refusal(capsys, *command)

"""The command line of a program without Python: that in TAIPAN_PROGRAM, or else its source."""

import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import chess
import pytest

from core.errors import InputError
from engine.bench import bench
from eval.choice import shipped_network
from eval.network.file import encode_network, read_network
from standalone.digest import digest_of_sources
from standalone.network import network_to_build_in
from tests.engine.test_signature import BENCH_SIGNATURE
from tests.host import PROGRAM, ROOT
from tests.networks import network_of, random_parts

pytestmark = pytest.mark.usefixtures("kernel")
built = pytest.mark.skipif(not PROGRAM, reason="TAIPAN_PROGRAM is not set")


def run(*arguments, status=0, program=PROGRAM or (sys.executable, "-m", "standalone.main")):
    result = subprocess.run([*program, *arguments], input=b"uci\n", capture_output=True, cwd=ROOT)
    assert result.returncode == status, result.stderr
    if status:
        assert not result.stdout and len(result.stderr.splitlines()) == 1
        return result.stderr.decode(errors="replace")
    return result.stdout.decode().splitlines()


def openings(command):
    lines = run(command, "quit")
    assert all(line.startswith("info string genfens ") for line in lines)
    return [chess.Board(line.split("genfens ")[1], chess960=True) for line in lines]


@built
def test_the_bench_counts_the_nodes_of_the_signature():
    assert run("bench")[-1].startswith(f"{BENCH_SIGNATURE} nodes ")


def test_the_bench_takes_the_flags_of_the_full_install():
    total = run("bench --depth 5", "--evaluation", "classical", "quit")[-1]
    assert total.split()[0] == list(bench(5, "classical"))[-1].split()[0]


def test_genfens_follows_its_seed_and_gives_playable_openings():
    boards = openings(f"genfens 20 seed {2**64 - 1} book None ")
    assert len({board.fen() for board in boards}) == 20
    assert all(board.is_valid() and not board.is_game_over() for board in boards)
    assert {board.turn for board in boards} == set(chess.COLORS)
    assert openings(f"genfens 2 seed {2**64 - 1} book None") == boards[:2]
    assert openings("genfens 2 seed 1 book None") != boards[:2]


def test_genfens_starts_from_the_undecided_positions_of_a_book(tmp_path):
    book = tmp_path / "a book.epd"
    book.write_text('4k3/pppp4/8/8/8/8/PPPP4/4K3 w - - id "even";\n\n7k/8/8/8/8/8/8/QQQ1K3 b - -\n')
    boards = openings(f"genfens 8 seed 1 book {book}")
    assert len(boards) == 8 and all(it.occupied == it.pawns | it.kings for it in boards)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "no positions"), ("[Event]\n", "bad FEN"), ("k7/8/8/8/8/8/8/7K w - -", "decided")],
)
def test_genfens_refuses_a_useless_book(tmp_path, content, cause):
    (tmp_path / "book").write_text(content)
    assert cause in run(f"genfens 1 seed 1 book {tmp_path / 'book'}", status=2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["match", "--help"], "pip install"),
        (["bench", "--depth", "0"], "--depth"),
        (["bench", "--deep"], "--deep"),
        (["uci"], "--help"),
        (["genfens 1 seed 1 book None depth=3"], "takes no `depth=3`"),
        (["genfens many"], "genfens N seed S"),
        (["genfens 1 seed 1 book missing.epd"], "missing.epd"),
    ],
)
def test_bad_arguments_get_one_line(arguments, cause):
    assert cause in run(*arguments, status=2)


@pytest.mark.skipif(
    not (PROGRAM and Path(PROGRAM[-1]).with_name("_internal").exists()), reason="needs a download"
)
def test_a_library_that_does_not_match_or_is_missing_is_refused(tmp_path):
    folder = shutil.copytree(Path(PROGRAM[-1]).parent, tmp_path / "copy")
    copy = [*PROGRAM[:-1], folder / Path(PROGRAM[-1]).name]
    code = run("--version", program=copy)[-1].split()[-1]
    (library,) = folder.glob(f"_internal/libraries/{code}.*")
    digest = digest_of_sources().encode()
    library.write_bytes(library.read_bytes().replace(digest, digest[::-1]))
    assert "another version" in run(program=copy, status=2)
    library.unlink()
    assert f"{library.name} cannot be loaded" in run(program=copy, status=2)


def test_an_evalfile_is_checked_and_given_a_wdl_model(tmp_path):
    file, network = tmp_path / "mine", network_of(random_parts(64))
    with pytest.raises(InputError, match="no such file"):
        network_to_build_in(file)
    file.write_bytes(encode_network(replace(network, wdl=None)))
    file.write_bytes(network_to_build_in(file))
    assert read_network(file) == replace(network, wdl=shipped_network().wdl)

import os
import signal
import sys

import chess
import numpy as np
import pytest

from core.convert import from_chess_move, to_chess_move
from engine import Engine, Limits
from eval.parameter_file import load_parameters
from lab.compiling import load_kernel
from lab.data import generation
from lab.data.batches import GameSeed
from lab.data.game import CompiledGame
from lab.data.kernel import DATA_KERNEL
from lab.data.labelling import adjudication, labelled_game
from lab.data.notation import fen_of
from lab.data.players import HASH_MB, Choice, OwnPlayer
from lab.data.position_file import HEADER_SIZE, POSITION, game_mark, read_header
from lab.match.rules import outcome_by_the_laws
from lab.uci import limits
from tests.games import random_boards, random_game
from tests.lab.data.samples import decoded
from tests.lab.support import fake, refusal, started_taipan, taipan, wait_until

POSITIONS = 1500
RESULTS = {"0-1": 0, "1/2-1/2": 1, "1-0": 2}


def self_play(out, positions=POSITIONS, *more):
    quick = ["--evaluation", "pst", "--depth", 2, "--concurrency", 1]
    return ["datagen", "--positions", positions, "--out", out, *quick, *more]


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    out = tmp_path_factory.mktemp("datagen") / "games.bin"
    assert taipan(*self_play(out)) == 0
    return out


def test_self_play_gives_as_many_sound_positions_as_asked(reference):
    records = decoded(reference)
    assert len(records) == POSITIONS
    assert all(board.is_valid() and not board.is_check() for board, *_ in records)
    _, scores, results, games = zip(*records, strict=True)
    assert len(set(zip(games, results, strict=True))) == len(set(games)) > 8
    assert np.corrcoef(scores, results)[0, 1] > 0.3
    assert read_header(reference).labels.endswith("with pst at depth 2")
    assert [file.name for file in reference.parent.iterdir()] == ["games.bin"]


def test_a_run_that_lost_its_end_goes_on_to_the_same_file_with_more_workers(reference, tmp_path):
    out = tmp_path / "games.bin"
    out.write_bytes(reference.read_bytes()[: HEADER_SIZE + 700 * 32 + 11] + bytes(100))
    assert taipan(*self_play(out, POSITIONS, "--concurrency", 2)) == 0
    assert out.read_bytes() == reference.read_bytes()
    assert taipan(*self_play(out, 10)) == 0
    assert out.read_bytes() == reference.read_bytes()


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_keeps_what_is_done(reference, tmp_path):
    out = tmp_path / "games.bin"
    with started_taipan(*self_play(out, 10**8), start_new_session=True) as process:
        wait_until(lambda: out.exists() and out.stat().st_size > reference.stat().st_size)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(30) == 130
    assert out.read_bytes().startswith(reference.read_bytes())


def test_the_last_batch_is_found_after_the_game_marks_have_come_round(tmp_path):
    games = np.array([1, 1, 40_000, 65_534, 65_535, 65_536, 65_536, 65_538])
    positions = np.zeros(len(games), POSITION)
    positions["game"] = game_mark(games)
    (tmp_path / "long.bin").write_bytes(bytes(HEADER_SIZE) + positions.tobytes())
    assert generation._start_of_last_batch(tmp_path / "long.bin", 4) == (5, 65_536)


def test_the_last_batch_is_found_when_it_spans_several_reads(tmp_path):
    positions = np.zeros(200_000, POSITION)
    positions["game"] = game_mark(np.arange(len(positions)) // 150)
    (tmp_path / "long.bin").write_bytes(bytes(HEADER_SIZE) + positions.tobytes())
    assert generation._start_of_last_batch(tmp_path / "long.bin", 512) == (1024 * 150, 1024)


def test_games_start_from_the_openings(tmp_path, capsys):
    book, out = tmp_path / "book.epd", tmp_path / "games.bin"
    book.write_text("4k3/1p3p1p/2n5/8/8/2N5/1P3P1P/4K3 w - - 0 1\n")
    assert taipan(*self_play(out, 200, "--openings", book)) == 0
    assert max(len(board.piece_map()) for board, *_ in decoded(out)) == 10
    assert "--openings was" in refusal(capsys, *self_play(out, 300))


@pytest.mark.parametrize("player", [["--evaluation", "pst"], ["--engine", "option.Evaluation=pst"]])
def test_chess960_games_castle_with_other_rooks(kernel, tmp_path, player):
    out, quick = tmp_path / "games.bin", ["--depth", 2, "--concurrency", 1, "--chess960"]
    assert taipan("datagen", "--positions", 1500, "--out", out, *quick, *player) == 0
    rooks = {
        square for board, *_ in decoded(out) for square in chess.SquareSet(board.castling_rights)
    }
    assert len(rooks) > 8


def test_other_files_and_other_runs_are_left_alone(reference, tmp_path, capsys):
    before = reference.read_bytes()
    assert "--seed was 1, is now 2" in refusal(capsys, *self_play(reference, 9999, "--seed", 2))
    other = self_play(reference, 9999, "--evaluation", "material")
    assert "--evaluation was" in refusal(capsys, *other)
    assert reference.read_bytes() == before
    (tmp_path / "notes").write_text("precious")
    assert "not written by datagen" in refusal(capsys, *self_play(tmp_path / "notes"))
    assert (tmp_path / "notes").read_text() == "precious"
    assert "is a folder" in refusal(capsys, *self_play("."))
    assert "--positions" in refusal(capsys, *self_play(reference, 10**18))


def test_a_uci_engine_labels_from_whites_side(tmp_path, capsys):
    out = tmp_path / "games.bin"
    arguments = ["--engine", fake(Score=37), "--depth", 1, "--concurrency", 1, "--out", out]
    assert taipan("datagen", "--positions", 300, *arguments) == 0
    assert {(board.turn, score) for board, score, *_ in decoded(out)} == {(True, 37), (False, -37)}
    assert read_header(out).labels == "Fake 1.0 at depth 1"
    other = ["--engine", fake("arg=other", Score=37)]
    assert "arg was" in refusal(capsys, "datagen", "--positions", 400, *arguments, *other)


@pytest.mark.parametrize(
    ("engine", "message"),
    [
        (fake(Fault="illegal", FaultAtPly=0), "illegal move 'e1e8'"),
        (fake(Fault="crash", FaultAtPly=0), "exited with status 1"),
        (fake(Mate=3), "no usable scores"),
        (fake("tc=1"), "not by time"),
    ],
    ids=["illegal", "crash", "no scores", "clock"],
)
def test_an_engine_that_cannot_label_ends_the_run(tmp_path, capsys, engine, message):
    arguments = ["--engine", engine, "--concurrency", 1, "--out", tmp_path / "games.bin"]
    assert message in refusal(capsys, "datagen", "--positions", 10, *arguments)


def test_self_play_searches_as_the_engine_does(kernel):
    load_kernel(DATA_KERNEL)
    player = OwnPlayer(load_parameters("classical"), limits.GoLimits(depth=4))
    engine = Engine(hash_mb=HASH_MB, evaluation="classical")
    for board in random_boards(2, every=25):
        board = board.copy(stack=False)
        player.forget()
        engine.new_game()
        move, score = player.choose(CompiledGame(board))
        line = engine.search(board, Limits(depth=4)).lines[0]
        assert to_chess_move(move, False) == line.moves[0]
        assert line.centipawns in (score, None)


def test_games_end_when_python_chess_says_so():
    load_kernel(DATA_KERNEL)
    shuffle = chess.Board()
    for san in ["Nf3", "Nf6", "Ng1", "Ng8"] * 2:
        shuffle.push_san(san)
    games = [[move for _, move in random_game(seed, plies=500)] for seed in range(25)]
    endings = set()
    for moves in [shuffle.move_stack, *games]:
        board, game = chess.Board(), CompiledGame(chess.Board())
        for move in moves:
            game.play(from_chess_move(game.pos, move))
            board.push(move)
            outcome = outcome_by_the_laws(board)
            assert game.result() == (RESULTS[outcome.result] if outcome else None)
            if outcome:
                endings.add(outcome.ending)
                break
    assert endings >= {"checkmate", "repetition", "fifty moves", "insufficient material"}


def test_only_positions_with_a_quiet_best_move_are_kept(tmp_path):
    class Witness:
        """Scores each position by its ply, and notes the quiet ones."""

        def choose(self, game):
            move = sorted(game.legal_moves())[game.ply * 7 % len(game.legal_moves())]
            board, played = chess.Board(fen_of(game.pos, game.ply)), to_chess_move(move, False)
            seen.append(not (board.is_check() or board.is_capture(played) or played.promotion))
            expected.extend([(board.fen(), game.ply)] * seen[-1])
            return Choice(move, game.ply if board.turn else -game.ply)

    load_kernel(DATA_KERNEL)
    seen, expected = [], []
    (tmp_path / "game").write_bytes(bytes(HEADER_SIZE) + labelled_game(Witness(), GameSeed(1, 0)))
    assert [(board.fen(), score) for board, score, *_ in decoded(tmp_path / "game")] == expected
    assert set(seen) == {True, False}


def test_a_game_is_adjudicated_only_on_scores_that_last():
    load_kernel(DATA_KERNEL)
    fresh, stuck = (
        CompiledGame(chess.Board(f"4k2r/8/8/8/8/8/8/R3K3 w - - {n} 60")) for n in (0, 30)
    )
    assert adjudication(fresh, [1200] * 6) == RESULTS["1-0"]
    assert adjudication(fresh, [-1200] * 6) == RESULTS["0-1"]
    assert adjudication(fresh, [1200, -1200] * 3) is None
    assert adjudication(fresh, [0] * 30) is None
    assert adjudication(stuck, [0] * 30) == RESULTS["1/2-1/2"]
    assert adjudication(stuck, [0] * 20 + [50] + [0] * 9) is None

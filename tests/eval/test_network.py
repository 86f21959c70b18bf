import gzip
import json
from dataclasses import replace
from pathlib import Path

import chess
import numpy as np
import pytest

from core.convert import from_chess_move, position_of
from core.errors import InputError
from core.moves import NO_MOVE
from eval.choice import classical, load_model
from eval.network.accumulator import (
    Accumulator,
    RefreshCache,
    refresh_accumulator,
    update_accumulator,
)
from eval.network.file import encode_network
from eval.network.inference import network_score, update_and_score
from eval.network.shape import MAX_WIDTH
from eval.network.weights import weights_of
from eval.scorer import Scorer
from eval.wdl import WdlModel
from tests.games import KIWIPETE, random_boards, random_game
from tests.networks import (
    NO_BUCKETS,
    hidden_sums,
    network_of,
    parts_in,
    random_parts,
    reference_score,
)

pytestmark = pytest.mark.usefixtures("kernel")

PARTS = random_parts(64)
SCATTERED = tuple(7 * place % 16 for place in range(32))  # nearly every king move changes bucket
BY_RANK = tuple(min(place // 4, 2) for place in range(32))
FILE = encode_network(network_of(PARTS))


def compiled_score(weights, board):
    pos, accumulator = position_of(board), Accumulator()
    refresh_accumulator(weights, RefreshCache(), pos, accumulator)
    return network_score(weights, pos, accumulator)


def loaded(tmp_path, content):
    (tmp_path / "mine.toml").write_bytes(content)  # the content counts, and not the name
    return load_model(tmp_path / "mine.toml")


def with_header(**changes):
    magic, header, body = FILE.split(b"\n", 2)
    return b"\n".join([magic, json.dumps(json.loads(header) | changes).encode(), body])


def with_weight(name, value, parts=PARTS):
    parts = parts | {name: parts[name].copy()}
    parts[name].flat[-1] = value
    return encode_network(network_of(parts))


@pytest.mark.parametrize(
    "parts",
    [
        lambda: random_parts(64),
        lambda: random_parts(192, king_layout=SCATTERED),
        lambda: random_parts(192, king_layout=SCATTERED, heads=3),
        lambda: random_parts(MAX_WIDTH),
        lambda: random_parts(MAX_WIDTH, king_layout=BY_RANK, heads=3),
        lambda: parts_in(load_model("nnue")),
    ],
    ids=["narrow", "buckets", "gates", "widest", "widest with all", "nnue"],
)
def test_scores_are_those_of_plain_numpy(parts):
    parts = parts()
    weights = weights_of(network_of(parts))
    for board in random_boards(6) + random_boards(2, chess960=True):
        assert compiled_score(weights, board) == reference_score(parts, board), board.fen()


@pytest.mark.parametrize(
    ("chess960", "layout", "width"),
    [(False, NO_BUCKETS, 64), (False, SCATTERED, 192), (True, BY_RANK, 128)],
)
def test_an_updated_accumulator_equals_one_from_scratch(chess960, layout, width):
    parts = random_parts(width, king_layout=layout, heads=3)
    weights, cache, seen = weights_of(network_of(parts)), RefreshCache(), set()
    for seed in range(25):
        accumulator = None
        for board, move in random_game(seed, chess960):
            before, after, updated = position_of(board), board.copy(stack=False), Accumulator()
            if accumulator is None:
                refresh_accumulator(weights, cache, before, accumulator := Accumulator())
            seen |= {"castling"} if board.is_castling(move) else set()
            seen |= {"en passant"} if board.is_en_passant(move) else {move.promotion}
            after.push(move)
            update_accumulator(
                weights, cache, before, NO_MOVE, before, accumulator, passed := Accumulator()
            )
            encoded = from_chess_move(before, move)
            update_accumulator(weights, cache, before, encoded, position_of(after), passed, updated)
            refresh_accumulator(
                weights, RefreshCache(), position_of(after), scratch := Accumulator()
            )
            assert bytes(updated) == bytes(scratch), f"{move} in {board.fen()}"
            score = update_and_score(
                weights, cache, before, encoded, position_of(after), passed, fused := Accumulator()
            )
            assert bytes(fused) == bytes(scratch), f"{move} in {board.fen()}"
            assert score == network_score(weights, position_of(after), scratch)
            accumulator = updated
        expected = [hidden_sums(parts, after, color) for color in (chess.WHITE, chess.BLACK)]
        assert np.array_equal(np.frombuffer(accumulator, np.int16, 2 * width), np.ravel(expected))
    assert seen >= {"castling", "en passant", chess.QUEEN, chess.KNIGHT}


@pytest.mark.parametrize(("hidden", "output"), [(767, 127), (767, -127), (-768, 127)])
def test_the_largest_weights_that_load_do_not_overflow(tmp_path, hidden, output):
    parts = random_parts(MAX_WIDTH)
    parts["hidden"][:] = parts["hidden_bias"][:] = hidden
    parts["output"][:] = output
    # The bias cancels most of the sum, or else the score would be at its limit whatever the sum.
    parts["output_bias"][:] = -2 * MAX_WIDTH * 255 * output * (hidden > 0) + 12_345
    weights = weights_of(loaded(tmp_path, encode_network(network_of(parts))))
    assert compiled_score(weights, chess.Board()) == reference_score(parts, chess.Board()) == 136


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_gates_that_load_do_not_overflow(tmp_path, sign):
    parts = random_parts(MAX_WIDTH, heads=3)
    parts["hidden"][:] = parts["hidden_bias"][:] = 767
    parts["output"][:], parts["output_bias"][:] = 127, 2**31 - 1
    parts["output"][1:] *= sign
    parts["output_bias"][1:] *= sign
    weights = weights_of(loaded(tmp_path, encode_network(network_of(parts))))
    assert compiled_score(weights, chess.Board()) == sign * 15_000


@pytest.mark.parametrize(
    ("advantage", "scale", "initiative", "score"),
    [(1, -0.5, 0, 90), (-1, -0.5, 0, -90), (0.5, 0, 1, 180), (-0.5, 0, -0.5, -45), (0, 1, 1, 0)],
)
def test_the_gates_change_a_lead_alike_for_either_side(advantage, scale, initiative, score):
    parts = random_parts(64, heads=3)
    parts["output"][:] = 0
    parts["output_bias"].T[:] = np.multiply([advantage, 8 * scale, 8 * initiative], 255 * 64)
    assert compiled_score(weights_of(network_of(parts)), chess.Board()) == score


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (FILE[:-1], "cut short: 100,511 of 100,512"),
        (FILE[:30], "header is cut short"),
        (FILE[:10], "header is cut short"),
        (b"", "empty"),
        (with_header(format=-3), "whole number from 1"),
        (FILE + b"\n", "checksum"),
        (FILE[:5000] + b"xx" + FILE[5002:], "checksum"),
        (FILE.replace(b"\n", b"\r\n"), "checksum"),
        (with_header(format=4), "format 4 is newer"),
        (with_header(format=3, king_layout=[0] * 32), "cut short"),
        (with_header(format=2), "king_layout must be"),
        (with_header(format=2, king_layout=[0] * 31), "king_layout must be"),
        (with_header(format=2, king_layout=[0] * 31 + [16]), "king_layout must be"),
        (with_header(format=2, king_layout=[0] * 31 + [1]), "cut short"),
        (with_weight("hidden", 768, random_parts(64, king_layout=BY_RANK)), "overflow"),
        (with_header(width=100), "multiple of 64"),
        (with_header(width=64 * 10**9), "multiple of 64"),
        (with_header(wdl=[1, 2, 3, 0]), "wdl must be"),
        (with_weight("output", -128), "overflow"),
        (with_weight("output", 128, random_parts(64, heads=3)), "overflow"),
        (with_weight("hidden", 768), "overflow"),
        (with_weight("hidden_bias", -769), "overflow"),
        (bytes(range(256)) * 8000, "not a Taipan network, and too large"),
        (b"\x20\xaf\xf3\x7a" + FILE[-5000:], "neither a network"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"mine.toml: .*{cause}"):
        loaded(tmp_path, content)


@pytest.mark.parametrize(
    ("layout", "heads", "version"),
    [(NO_BUCKETS, 1, 1), (BY_RANK, 1, 2), (NO_BUCKETS, 3, 3), (BY_RANK, 3, 3)],
)
def test_a_file_keeps_all_that_it_is_given(tmp_path, layout, heads, version):
    network = network_of(random_parts(64, king_layout=layout, heads=heads))
    network = replace(network, description='é\n"', wdl=WdlModel((1, 2), (3, 4)))
    assert json.loads(encode_network(network).split(b"\n")[1])["format"] == version
    assert loaded(tmp_path, encode_network(network)) == network


def test_a_long_description_is_cut_to_fit_the_header(tmp_path):
    network = replace(network_of(random_parts(64, king_layout=BY_RANK)), description="\0" * 9999)
    assert loaded(tmp_path, encode_network(network)).description == "\0" * 1600


@pytest.mark.parametrize(("version", "score"), [(1, 224), (2, -68), (3, -105)])
def test_every_format_still_opens(tmp_path, version, score):
    sample = Path(__file__).with_name(f"network-format-{version}.nnue.gz")
    network = loaded(tmp_path, gzip.decompress(sample.read_bytes()))
    assert (network.width, network.description) == (64, "A sample")
    assert network.wdl == WdlModel((150, 120), (60, 90))
    assert Scorer(network).score(chess.Board(KIWIPETE)) == score


@pytest.mark.parametrize(
    ("placement", "is_textbook"),
    [
        ("4k3/8/8/8/8/8/8/R3K3", True),
        ("4k3/p7/8/8/8/8/8/R3K3", False),
        ("8/8/8/4k3/8/8/8/3NKN2", True),
        ("k7/8/8/P7/8/8/8/2B1K3", True),  # the bishop cannot reach the corner
        ("k7/8/8/P7/8/8/8/4KB2", False),
        ("4k3/8/8/8/8/8/4P3/4K3", False),
    ],
)
def test_textbook_endings_are_left_to_classical(placement, is_textbook):
    network, terms = Scorer(network_of(PARTS)), Scorer(classical())
    white = chess.Board(f"{placement} w - - 0 1")
    for board, sign in (white, 1), (white.mirror(), -1):
        by_terms, by_network = terms.score(board), sign * reference_score(PARTS, board)
        assert by_terms != by_network
        assert network.score(board) == (by_terms if is_textbook else by_network)

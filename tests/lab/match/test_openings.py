import gzip

import chess
import pytest

from core.errors import InputError
from lab.match import openings
from lab.match.openings import Opening, Openings
from tests.lab.support import FAULTS

EN_PASSANT = "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6"
CHESS960 = "bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w KQkq - 0 1"


@pytest.fixture
def read(tmp_path):
    def run(content, **keywords):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        found = Openings(str(tmp_path / "file"), seed=1, **keywords)
        return {found.pick(index) for index in range(len(found))}

    return run


@pytest.mark.parametrize(
    "content",
    [
        f"{EN_PASSANT} 0 3",
        f"\ufeff\r\n# a comment\r\n{EN_PASSANT}\t0  3;\r\n\r\n",
        f'{EN_PASSANT} id "a; b"; hmvc 0; fmvn 3;',
        f'[FEN "{EN_PASSANT} 0 3"]\n\n*',
        gzip.compress(f"{EN_PASSANT} 0 3\n".encode(), mtime=0),
    ],
    ids=range(5),
)
def test_every_spelling_of_a_position_reads_alike(read, content):
    assert read(content) == {Opening(f"{EN_PASSANT} 0 3")}


def test_a_word_processors_dashes_are_read(read):
    fen = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1"
    for form in ("{}", '[FEN "{}"]'):
        assert read(form.format(fen.replace("-", "\N{EN DASH}"))) == {Opening(fen)}


def test_pgn_lines_need_no_tags_and_can_be_cut(read):
    lines = "1. e4 {best} e5 (1... c5) 2. Nf3! *\n1.d4 d5\n1. e4 e5 2. Nc3"
    assert {opening.moves for opening in read(lines, plies=2)} == {
        ("e2e4", "e7e5"),
        ("d2d4", "d7d5"),
    }
    assert len(read(lines)) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no openings"),
        ("\nrubbish", "file:2: not a FEN"),
        ("4k3/8/8/8/8/8/8/8 w - -", "file:1: impossible position: White has 0 kings"),
        ('\n[Event "?"]\n1. e4 e5 2. Sf3 *', "file:2: 'Sf3' is not"),
        ('[Variant "Atomic"]\n1. e4 *', "file:1: the variant"),
        ((FAULTS / "mated.epd").read_text(), "file:1: the game is already over"),
        ("7k/5Q2/6K1/8/8/8/8/8 b - -", "already over"),
        ("7k/8/6K1/8/8/8/8/R7 b - - 100 90", "already over"),
        ("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 4. Ng1 Ng8", "already over"),
        (f"{EN_PASSANT}\n{CHESS960}", "file:2: .* add --chess960"),
    ],
    ids=range(10),
)
def test_a_file_without_a_sound_opening_is_refused_with_the_line(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("largest_checked_whole", [1, 2000])
def test_a_bad_opening_costs_a_warning(read, monkeypatch, capsys, largest_checked_whole):
    monkeypatch.setattr(openings, "LARGEST_CHECKED_WHOLE", largest_checked_whole)
    monkeypatch.setattr(openings, "SAMPLE_SIZE", 1)
    assert read("1. e4\n1. e5\n1. f3 e5 2. g4 Qh4#") == {Opening(moves=("e2e4",))}
    printed = capsys.readouterr().err
    assert "line 2: 'e5'" in printed and "line 3: the game is already over" in printed


@pytest.mark.parametrize("largest_checked_whole", [1, 2000])
def test_a_finished_opening_changes_nothing_else_for_saved_runs(
    tmp_path, monkeypatch, largest_checked_whole
):
    monkeypatch.setattr(openings, "LARGEST_CHECKED_WHOLE", largest_checked_whole)
    lines, books = "".join(f"1. {file}4\n" for file in "abcdefgh"), []
    for first in ("1. Nf3\n", "1. f3 e5 2. g4 Qh4#\n"):
        (tmp_path / "file").write_text(first + lines)
        books.append(Openings(str(tmp_path / "file"), seed=1))
    assert books[1].setting.startswith("9 openings")
    changed = [n for n in range(8) if books[0].pick(n) != books[1].pick(n)]
    assert [books[0].pick(n).moves for n in changed] == [("g1f3",)]


def test_an_opening_deep_in_a_large_book_is_picked_without_those_before(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("".join(f"{EN_PASSANT} 0 {n}\n" for n in range(1, 5000)))
    book, checked = Openings(str(tmp_path / "file"), seed=1), []
    monkeypatch.setattr(
        openings, "board_to_play", lambda fen, _: checked.append(fen) or chess.Board(fen)
    )
    assert [book.pick(4000).fen] == checked


def test_the_order_depends_on_the_seed_alone():
    def order(seed):
        starts = Openings(None, seed, chess960=True)
        return [chess.Board(starts.pick(n).fen, chess960=True).chess960_pos() for n in range(4)]

    # Saved matches rely on this order.
    assert order(1) == [503, 13, 531, 514] != order(2)


def test_public_openings_are_read(test_data):
    folder = test_data / "openings"
    lines = Openings(str(folder / "8moves_v3.pgn.zip"), seed=1)
    assert lines.fingerprint == "07e0d68d0ccacb7c"  # saved matches rely on it
    assert (len(lines), len(lines.pick(0).moves)) == (34_700, 16)
    starts = Openings(str(folder / "FRC_openings.epd"), seed=1, chess960=True)
    assert len(starts) == 960

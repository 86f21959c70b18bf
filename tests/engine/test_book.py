import time
from collections import Counter

import chess
import chess.polyglot

from books import BOOK, OPENINGS
from engine.book import Book
from tests.games import KIWIPETE


def write_book(path, *entries):
    """Each entry is a FEN, a move as the format spells it, and a weight."""
    packed = []
    for fen, text, weight in entries:
        move = chess.Move.from_uci(text)
        key = chess.polyglot.zobrist_hash(chess.Board(fen))
        packed.append(
            chess.polyglot.ENTRY_STRUCT.pack(key, move.to_square | move.from_square << 6, weight, 0)
        )
    path.write_bytes(b"".join(sorted(packed)))
    return path


def test_moves_are_chosen_by_weight(tmp_path):
    entries = [("e2e4", 90), ("d2d4", 10), ("f2f3", 0), ("e2e5", 500)]
    book = Book(write_book(tmp_path / "book", *((chess.STARTING_FEN, *entry) for entry in entries)))
    chosen = Counter(str(book.choose(chess.Board())) for _ in range(500))
    assert set(chosen) == {"e2e4", "d2d4"} and chosen["e2e4"] > 3 * chosen["d2d4"]


def test_only_a_kings_move_is_castling(host, tmp_path):
    rook_on_e1 = "4k3/8/8/8/8/8/8/4R1K1 b - - 0 1 moves e8d8"
    fen = "3k4/8/8/8/8/8/8/4R1K1 w - - 1 2"
    host.set("BookFile", write_book(tmp_path / "book", (fen, "e1a1", 1), (KIWIPETE, "e1a1", 1)))
    host.set("OwnBook", "true")
    assert host.go("movetime 100", rook_on_e1).move == "e1a1"
    assert host.go("movetime 100", KIWIPETE).move == "e1c1"


def test_the_book_is_for_play_and_never_for_analysis(host):
    assert "book" not in host.go("depth 3").notes
    host.set("OwnBook", "true")
    assert "book move" in host.go("wtime 60000 btime 60000").notes
    host.send("go ponder wtime 60000 btime 60000")
    host.until("info depth")
    time.sleep(0.1)
    assert host.ask() == []
    assert host.ask("stop")[-1].startswith("bestmove")

    host.send("go infinite", "stop")
    assert not host.answer(chess.Board()).notes
    assert not host.go("depth 3 searchmoves a2a3").notes
    for name, value, usual in [
        ("UCI_AnalyseMode", "true", "false"),
        ("MultiPV", 2, 1),
        ("BookDepth", 0, 20),
    ]:
        host.set(name, value)
        assert not host.go("depth 3").notes
        host.set(name, usual)


def test_a_book_that_disappears_gives_a_message_and_a_move(host, tmp_path):
    host.set("OwnBook", "true")
    host.set("BookFile", write_book(tmp_path / "book", (chess.STARTING_FEN, "a2a3", 1)))
    (tmp_path / "book").unlink()
    assert "no such file" in host.go("depth 3").notes


def test_the_shipped_files():
    assert BOOK.stat().st_size <= 1_000_000
    boards = [chess.Board.from_epd(line)[0] for line in OPENINGS.read_text().splitlines()]
    assert len({board.epd() for board in boards}) == len(boards) >= 4000
    assert all(board.is_valid() and not board.is_game_over() for board in boards)

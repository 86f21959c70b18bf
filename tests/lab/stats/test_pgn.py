import chess.pgn
import pytest

from lab.files import read_lines
from lab.formats.pgn import split_games
from tests.lab.support import printed_json, refusal, taipan

ANNOTATED = """\
A title above the games

[Event "a \\"quoted\\" name"] [White "A"]

[black "B"]
{Before: Nf3} 1.e4! $1 {+0.31/15 1.321s, n=500} (1. d4 {(} d5 (1... f5)) 1... e5 ; or c5 {
2. Nf3 {a comment with a line that looks like a tag:
[%clk 0:01:00]} {and a second: d4} Nc6 {-M4/3 0.5s} ½-½
[White "B"]
[Date 2024.01.01]
[Black "A"]
[Result "0-1"]
1. f3 e5 2. g4 Qh4# 0-1
"""


def game(white, black, result, round_="?", moves="1. e4 {book}"):
    tags = {"Round": round_, "White": white, "Black": black, "Result": result}
    return (
        "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + f"\n{moves} {result}\n\n"
    )


@pytest.fixture
def stats(tmp_path, capsys):
    def run(text, *options):
        (tmp_path / "games.pgn").write_text(text, encoding="utf-8")
        return printed_json(capsys, "stats", tmp_path / "games.pgn", *options)

    return run


def test_only_the_main_line_is_read():
    _, first, second = split_games(ANNOTATED.splitlines())
    assert first.tags == {"event": 'a "quoted" name', "white": "A", "black": "B"}
    assert (first.line, first.result, second.line, second.result) == (3, "1/2-1/2", 9, "0-1")
    moves = first.annotated_moves()
    assert [move[0] for move in moves] == first.move_words() == ["e4", "e5", "Nf3", "Nc6"]
    assert [moves[0][1:4], moves[3][1:4]] == [("+0.31", "15", "1.321"), ("-M4", "3", "0.5")]


@pytest.mark.parametrize(
    ("written", "name"),
    [(r"a\"] 1", 'a"] 1'), (r"a\\", "a\\"), ("C:\\a\\", "C:\\a\\"), ('a"b', 'a"b')],
)
def test_quotes_and_backslashes_stay_in_a_name(written, name):
    (read,) = split_games(game(written, "B", "1-0").splitlines())
    assert (read.tags["white"], read.tags["black"]) == (name, "B")


def test_effort_and_endings_come_from_the_comments(stats):
    result = stats(ANNOTATED)
    a, b = result["engines"]
    assert (a["depth"], a["seconds_per_move"], a["nps"]) == (15, 1.321, 500 / 1.321)
    assert (b["depth"], b["seconds_per_move"], b["nps"]) == (3, 0.5, None)
    assert result["pairings"][0]["endings"] == {"checkmate": 1, "not stated": 1}


@pytest.mark.parametrize("rounds", ["1221", "????", "1234"])
def test_games_that_finish_out_of_order_are_paired_by_opening(stats, rounds):
    games = [
        game("A", "B", "1-0", rounds[0]),
        game("B", "A", "1-0", rounds[1], "1. d4 {book}"),
        game("A", "B", "0-1", rounds[2], "1. d4 {book}"),
        game("B", "A", "0-1", rounds[3]),
    ]
    assert stats("".join(games))["pairings"][0]["pairs"] == [1, 0, 0, 0, 1]


def test_rounds_tell_apart_pairs_with_the_same_opening(stats):
    games = [("A", "B", "1-0", 1), ("B", "A", "1-0", 2), ("A", "B", "0-1", 2), ("B", "A", "0-1", 1)]
    assert stats("".join(game(*each) for each in games))["pairings"][0]["pairs"] == [1, 0, 0, 0, 1]


def test_without_pairs_single_games_count_and_either_engine_can_be_first(stats):
    text = "".join(game("A", "B", result) for result in ["1-0", "1-0", "1-0", "0-1", "*"])
    (pairing,) = stats(text, "--first", "B")["pairings"]
    assert (pairing["first"], pairing["basis"], pairing["games"]) == ("B", "games", 4)
    assert pairing["elo"] == pytest.approx(-190.85, abs=0.01)


def test_names_are_not_taken_for_markup_or_terminal_codes(tmp_path, capsys):
    (tmp_path / "games.pgn").write_text(game("[/bold]", "\x1b[2J", "1-0"))
    assert taipan("stats", tmp_path / "games.pgn") == 0
    printed = capsys.readouterr().out
    assert "[/bold] against" in printed and "\x1b" not in printed


def test_a_file_with_nothing_to_count_says_why(tmp_path, capsys):
    (tmp_path / "games.pgn").write_text(game("A", "A", "1-0") + game("A", "B", "*"))
    cause = refusal(capsys, "stats", tmp_path / "games.pgn")
    assert "1 with one name for both sides, 1 with no result" in cause


def test_a_fastchess_match_gives_its_own_summary(test_data, capsys):
    (pairing,) = printed_json(capsys, "stats", test_data / "pgn/fastchess-match.pgn")["pairings"]
    record = [pairing[key] for key in ("first", "wins", "draws", "losses", "pairs")]
    assert record == ["Glaurung", 16, 16, 28, [6, 7, 11, 5, 1]]
    assert (pairing["elo"], pairing["elo_error"]) == pytest.approx((-70.44, 71.24), abs=0.005)


def test_real_files_read_as_in_python_chess(test_data):
    for path in (test_data / "pgn").iterdir():
        with path.open(encoding="utf-8-sig") as file:
            for ours in split_games(read_lines(path)):
                theirs = chess.pgn.read_game(file)
                board = theirs.board()
                moves = [board.san_and_push(move) for move in theirs.mainline_moves()]
                assert [move[0] for move in ours.annotated_moves()] == moves
                assert ours.result == theirs.headers["Result"]
            assert chess.pgn.read_game(file) is None

import bz2
import io
import tarfile

import pytest

from tests.lab.support import FAULTS, printed_json, refusal, taipan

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


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("short-draw.pgn", [2, 2, 0]),
        ("endash.pgn", [2, 0, 0]),
        ("joined-white-first.pgn", [1, 0, 1]),
        ("with-readme.zip", [2, 0, 0]),
    ],
)
def test_every_game_is_counted(capsys, name, record):
    (pairing,) = printed_json(capsys, "stats", FAULTS / name)["pairings"]
    assert [pairing[key] for key in ("wins", "draws", "losses")] == record


@pytest.mark.parametrize(
    ("name", "depth", "seconds"),
    [("ccrl-comments.pgn", 30, 20), ("rules-infraction.pgn", 12, 0.25)],
)
def test_effort_is_read_from_other_programs_comments(capsys, name, depth, seconds):
    for engine in printed_json(capsys, "stats", FAULTS / name)["engines"]:
        assert (engine["depth"], engine["seconds_per_move"]) == (depth, seconds)


def test_time_is_read_from_the_clocks_of_lichess(stats):
    clocks = zip(
        ["e4", "e5", "Nf3", "Nc6", "d4"], ["3:00", "3:00", "2:52", "3:01", "2:50"], strict=True
    )
    moves = " ".join(f"{move} {{ [%clk 0:0{clock}] }}" for move, clock in clocks)
    result = stats('[TimeControl "180+2"]\n' + game("A", "B", "1-0", moves=moves))
    assert [engine["seconds_per_move"] for engine in result["engines"]] == [7, 1]


@pytest.mark.parametrize(
    ("tag", "comment", "forfeits"),
    [
        ("Rules infraction", "", {"rules infraction": 1}),
        ("Time forfeit", "", {"time forfeit": 1}),
        ("A won on time", "", {"time forfeit": 1}),
        ("A won - game abandoned", "", {"abandoned": 1}),
        ("", "Black forfeits by disconnection", {"abandoned": 1}),
        ("", "+0.10/5 1.2s, Black loses on time", {"time forfeit": 1}),
        ("", "Arena Adjudication. Illegal move!", {"illegal move": 1}),
        ("abandoned_king won by resignation", "", {}),
        ("", "White, who nearly made an illegal move, wins", {}),
    ],
)
def test_forfeits_are_counted_in_anyones_words(stats, tag, comment, forfeits):
    text = f'[Termination "{tag}"]\n' + game("A", "B", "1-0", moves=f"1. e4 {{{comment}}}")
    assert stats(text)["engines"][1]["forfeits"] == forfeits


def test_the_verdict_names_forfeits(capsys):
    assert taipan("stats", FAULTS / "rules-infraction.pgn") == 0
    assert "Beta lost 2 (rules infraction: 1, time forfeit: 1)" in capsys.readouterr().out


def test_a_missing_rating_is_explained_and_a_wrong_name_gets_the_right_ones(tmp_path, capsys):
    games = [game("A", "B", "1-0"), game("A", "C", "1-0"), game("B", "C", "1/2-1/2")]
    (tmp_path / "games.pgn").write_text("".join(games))
    assert taipan("stats", tmp_path / "games.pgn") == 0
    assert "only a bound for A: no finite rating" in capsys.readouterr().out
    assert "'A', 'B', 'C'" in refusal(capsys, "stats", tmp_path / "games.pgn", "--first", "D")


def test_an_archive_of_openbench_is_one_match(tmp_path, capsys):
    """Each member is a worker's games in bzip2, with rounds of its own and no move numbers."""
    with tarfile.open(tmp_path / "7.pgn.tar", "w") as archive:
        for worker, results in enumerate([("1-0", "0-1"), ("1/2-1/2", "1-0")]):
            moves = "e4 {+0.20/9} e5 {unknown}"
            pair = game("dev", "base", results[0], 1, moves) + game(
                "base", "dev", results[1], 1, moves
            )
            member = tarfile.TarInfo(f"7.{worker}.1.pgn.bz2")
            member.size = len(content := bz2.compress(pair.rstrip().encode()))
            archive.addfile(member, io.BytesIO(content))
    result = printed_json(capsys, "stats", tmp_path / "7.pgn.tar")
    assert (result["pairings"][0]["pairs"], result["engines"][0]["depth"]) == ([0, 1, 0, 0, 1], 9)

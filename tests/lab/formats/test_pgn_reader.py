import itertools
import random

import chess
import chess.pgn
import pytest

from core.errors import InputError
from lab.formats import pgn
from lab.formats.endings import termination_of
from lab.formats.movetext import is_book
from lab.formats.pgn import play_through, read_games, split_games, starting_board
from lab.formats.skips import Skips
from tests.games import random_game
from tests.lab.support import FAULTS

BOTH = ["e2e4 e7e5 g1f3 b8c6", "d2d4 d7d5 c2c4 e7e6"]
REMARKS = [
    *("", "a plan", "1-0", "*", "2. Nf3", "(", ")", ";", "$1", "[%clk 0:01:00]", "½-½", "Réti"),
    *("\n", "\n\n", "\n% of all", '\n[Event "x"]\n', '1-0\n\n[Event "x"]', "\n1. e4", '"', "\\"),
]
SIGNS = ["!", "?!", "!!", " $10", " $0", " +/-", " -+", " =", " ±", " ∞", " +=", " N", " +--", " +"]
RESULTS = {
    "1-0": ["1-0", "1\N{EN DASH}0", "1 - 0", "1:0"],
    "0-1": ["0-1", "0\N{EM DASH}1"],
    "1/2-1/2": ["1/2-1/2", "1/2", "½-½", "½", "0.5-0.5"],
    "*": ["*"],
}
FIGURINES = str.maketrans("KQRBN", "♔♕♖♗♞")


def played(game):
    return " ".join(map(str, play_through(starting_board(game), game.move_words())))


def read(text):
    """The games and the flaws of some text."""
    flaws = Skips("file", "flaws")
    return [played(game) for game in split_games(text.split("\n"), flaws)], str(flaws)


def spelt(chance, board, move):
    san = board.san(move)
    spellings = [san, san, board.lan(move), board.uci(move), san.translate(FIGURINES)]
    spellings += [san.replace("O", "0"), san.replace("x", ":"), san.replace("=", "").rstrip("+#")]
    if board.is_en_passant(move):
        spellings = [san.rstrip("+#") + suffix for suffix in ("ep", " ep", "e.p.", " e.p.")]
    return chance.choice(spellings)


def aside(chance, depth=0):
    """Some comments and variations, which the main line must not notice."""
    kind = chance.randrange(24)
    if kind < 3:
        return "{" + " ".join(chance.choices(REMARKS, k=3)) + "}" + aside(chance, depth)
    if kind < 5 and depth < 3:
        return f"(1. Qh5 {aside(chance, depth + 1)} -- {chance.choice(['', '1-0'])})"
    return {5: "; 1-0 { (\n", 6: "\n% 0-1 {\n"}.get(kind, "")


def written(chance, seed):
    """A game as text, and the name, moves and result that it should read back as."""
    name, result = f'{seed} "\\ [é]', chance.choice(list(RESULTS))
    tags, words, moves = {"White": name.replace("\\", "\\\\").replace('"', '\\"')}, [], []
    for board, move in random_game(seed, seed % 4 == 0, plies=chance.randrange(1, 70)):
        if board.chess960 and not moves:
            tags |= {"FEN": board.shredder_fen(), "Variant": "Chess960"}
        numbers = ["{}.", "{}. ", "{} ", ""] if board.turn else ["", "", "{}...", "{}… "]
        sign = chance.choice(SIGNS) if chance.random() < 0.1 else ""
        number = chance.choice(numbers).format(board.fullmove_number)
        words += [number + spelt(chance, board, move) + sign, aside(chance)]
        moves.append(str(move))
    words.append(chance.choice(RESULTS[result]))
    text = chance.choice(["\n", " ", "\n\n"]).join(f'[{tag} "{tags[tag]}"]' for tag in tags)
    text += "".join(chance.choice([" ", " ", "\n", "\t", "\n\n"]) + word for word in words)
    return text + chance.choice(["", " ", "\n", "\n\n"]), (name, " ".join(moves), result)


@pytest.mark.parametrize("read_ahead", [4, 1 << 16])
def test_games_read_back_however_they_are_written(monkeypatch, read_ahead):
    monkeypatch.setattr(pgn, "BLOCK_SIZE", read_ahead)
    chance, flaws = random.Random(read_ahead), Skips("file", "flaws")
    texts, expected = zip(*(written(chance, seed) for seed in range(80)), strict=True)
    games = list(split_games("".join(texts).split("\n"), flaws))
    assert [(game.tags["white"], played(game), game.result) for game in games] == list(expected)
    for game in games:
        for word, whole in zip(game.move_words(), game.annotated_moves().words, strict=True):
            assert whole.startswith(word.replace("0", "O"))
    starts = itertools.accumulate((text.count("\n") for text in texts[:-1]), initial=1)
    assert ([game.line for game in games], flaws.count) == (list(starts), 0)


@pytest.mark.parametrize(
    ("name", "games", "warning"),
    [
        ("joined.pgn", BOTH, ""),
        ("eval-signs.pgn", BOTH, ""),
        ("figurine.pgn", BOTH, ""),
        ("empty-fen.pgn", BOTH, ""),
        ("title-between.pgn", BOTH, "line 8: text outside the games"),
        ("with-readme.zip", BOTH, "text outside the games"),
        ("detached-check.pgn", ["d2d4 e7e6 c2c4 f8b4 b1c3 g8f6"], ""),
        ("ep-suffix.pgn", ["e2e4 g8f6 e4e5 d7d5 e5d6 c7d6"], ""),
        ("open-quote-last-tag.pgn", [f"{BOTH[0]} f1b5 a7a6"], ""),
        ("percent.pgn", [f"{BOTH[0]} f1b5"], ""),
        ("null-z0.pgn", [f"{BOTH[0]} f1b5 a7a6 b5a4"], "line 1: the game is read up to its null"),
        ("unclosed.pgn", ["e2e4"], "line 3: a { is never closed"),
        ("unclosed-tagless.pgn", ["e2e4", "d2d4 d7d5", "c2c4 c7c5"], "line 1: a { is never"),
    ],
)
def test_files_as_people_have_them(capsys, name, games, warning):
    assert list(map(played, read_games(FAULTS / name))) == games
    printed = capsys.readouterr().err
    assert warning in printed and bool(printed) == bool(warning)


@pytest.mark.parametrize(
    ("text", "games", "flaw"),
    [
        (
            '[A "1"]\n1. e4 {x e5 1-0\n\n[A "2"]\n1. d4 {y} d5 *',
            ["e2e4", "d2d4 d7d5"],
            "line 2: a {",
        ),
        ('[A "1"]\n1. e4 {x e5 2. Nf3 {y} Nc6 *', ["e2e4 b8c6"], "line 2: a comment holds a {"),
        ('[A "1"]\n1. e4\n(1. d4 e5 1-0\n[A "2"]\n1. d4 *', ["e2e4", "d2d4"], "line 3: a ("),
        ("1. e4 (1. d4 e5 1-0\n1. c4 *", ["e2e4", "c2c4"], "line 1: a ("),
        ('[A "1"]\n1. e4 1-0 1... e5\n', ["e2e4"], "line 2: text outside"),
        ('[A "1"]\nwrapped\n[B "2"]\n1. e4 *', ["e2e4"], "line 2: text between tags"),
        ('[A "1"]\n1. e4 e5 2. Nf *', ["e2e4 e7e5"], "'Nf' is no move"),
        ('[A "1"]\n1. e4 {x e5 {y} Nc6 } 1-0\n', ["e2e4 b8c6"], "line 2: a comment holds a {"),
        ('[A "1"]\n1. e4 {x e5 {y} Nc6 1-0\n', ["e2e4 b8c6"], "line 2: a comment holds a {"),
        (
            "1. e4 e5 2. Nf3 null 3. Bb5\n1. d4 <> 2. c4",
            ["e2e4 e7e5 g1f3", "d2d4"],
            "its null move",
        ),
        ('[Result "1-0"]\n1. e4 0-1', ["e2e4"], "the Result tag's 1-0 is taken"),
    ],
)
def test_a_flaw_is_named_and_costs_no_other_game(text, games, flaw):
    found, flaws = read(text)
    assert found == games and flaw in flaws


@pytest.mark.parametrize(
    ("written", "name"),
    [(r"a\"] 1", 'a"] 1'), (r"a\\", "a\\"), ("C:\\a\\", "C:\\a\\"), ('a"b', 'a"b')],
)
def test_quotes_and_backslashes_stay_in_a_name(written, name):
    (game,) = split_games([f'[White "{written}"]', '[Black "B"]'])
    assert game.tags == {"white": name, "black": "B"}


def test_a_tag_with_an_odd_name_replaces_no_other():
    text = '[White "A"]\n[White-Elo "2000"]\n[White Team "B"]\n[Black Big Joe]\n1. e4 *'
    (game,) = split_games([text])
    assert game.tags == {"white": "A", "white-elo": "2000", "white team": "B", "black": "Big Joe"}


@pytest.mark.parametrize(
    ("written", "result"),
    [("1-O", "1-0"), *((draw, "1/2-1/2") for draw in ("=-=", "Draw", "1\u20442-1\u20442"))],
)
def test_a_result_tag_is_read_in_a_club_players_spelling(written, result):
    assert [game.result for game in split_games([f'[Result "{written}"]'])] == [result]


@pytest.mark.parametrize("tag", ["Time", "TIME_FORFEIT"])
def test_a_forfeit_is_known_however_its_tag_is_spelt(tag):
    (game,) = split_games([f'[Termination "{tag}"]'])
    assert termination_of(game) == "time forfeit"


def test_a_very_long_game_is_read_whole():
    assert read("1. " + "Nf3 {a} Nf6 {b} Ng1 {c} Ng8 {d} " * 300) == (
        [" ".join(["g1f3 g8f6 f3g1 f6g8"] * 300)],
        "",
    )


def test_variants_go_by_any_of_their_names():
    for name, is_chess960 in [("Classical", False), ("From Position", False), ("Chess 960", True)]:
        (game,) = split_games([f'[Variant "{name}"] 1. e4 *'])
        assert starting_board(game).chess960 == is_chess960


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("+0.31/15 1.321s, n=5", "-M4/3 0.5s", [("+0.31", "15", "1.321"), ("-M4", "3", "0.5")]),
        ("+0.00/1 0s", "(Nf3) -0.20/30 20s", ["book", ("-0.20", "30", "20")]),
        ("(e2-e4\ne7-e5) +1.40/4 3", "/9 0.1s", [("+1.40", "4", "3"), ("", "9", "0.1")]),
        ("30/12 250ms", "-M2/9 1ms", [("+0.30", "12", "0.25"), ("-M2", "9", "0.001")]),
        ("book, mb=+0,", "d=21, sd=57, mt=1500, wv=0.72,", ["book", ("-0.72", "21", "1.5")]),
        (" [%eval 0.17] } { Good. ", " [%eval 0.3] ", [("", "", ""), ("-0.17", "", "")]),
        ("[%eval #-2]", "[%emt 0:01:05]", [("", "", ""), ("+M3", "", "65.0")]),
        ("as in 1995", "1/2-1/2 was agreed in 52/123", [("", "", ""), ("", "", "")]),
    ],
    ids=["fastchess", "CCRL", "Arena", "c-chess-cli", "TCEC", "lichess", "mate", "prose"],
)
def test_comments_give_the_movers_score_the_depth_and_the_time(first, second, expected):
    (game,) = split_games([f"1. e4! $10 {{{first}}} 1... e5 +/- {{{second}}} *"])
    _, *figures, remarks = game.annotated_moves()
    found = [tuple(column[ply] or "" for column in figures) for ply in range(2)]
    assert ["book" if is_book(remarks[ply]) else found[ply] for ply in range(2)] == expected


@pytest.mark.parametrize("second", ["O-O?!", "0-0", "O-O $1", "O-O { Good. }", "O-O +"])
def test_lichess_comments_stay_with_their_moves_whatever_is_among_them(second):
    text = f"1. e4 {{ [%eval 0.17] }} 1... {second} {{ [%eval 0.3] }} 2. d4 {{ [%clk 0:00:09] }} *"
    moves = next(split_games([text])).annotated_moves()
    assert (moves.words, moves.scores) == (["e4", "O-O", "d4"], ["", "-0.17", "+0.3"])


@pytest.mark.parametrize("filler", ["e4 e5", "{never closed", "(", "no moves"])
def test_an_endless_game_is_refused(monkeypatch, filler):
    monkeypatch.setattr(pgn, "LONGEST_GAME", 50_000)
    with pytest.raises(InputError, match="PGN:2: the game is longer than 50,000 characters"):
        list(split_games(itertools.chain(["", '[Event "?"]'], itertools.repeat(filler))))


def test_real_files_read_as_in_python_chess(test_data):
    for path in (test_data / "pgn").iterdir():
        with path.open(encoding="utf-8-sig") as file:
            for ours in read_games(path):
                theirs = chess.pgn.read_game(file)
                assert played(ours) == " ".join(map(str, theirs.mainline_moves()))
                assert ours.result == theirs.headers["Result"]
            assert chess.pgn.read_game(file) is None

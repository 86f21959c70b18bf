"""Seeded streams of UCI commands, valid and not."""

import random
import time

from tests.games import random_boards

FENS = [board.fen() for chess960 in (False, True) for board in random_boards(4, chess960=chess960)]
NUMBERS = [
    "0",
    "1",
    "2",
    "3",
    "5",
    "-1",
    "50",
    "1e3",
    "4.5",
    "nan",
    "x",
    "",
    "9" * 40,
    "-" + "9" * 20,
]
MOVES = ["e2e4", "e7e5", "g1f3", "e1g1", "e1h1", "a7a8q", "a7a8k", "0000", "a1a1", "Q@e4", "z9z9"]
LIMITS = ["depth", "nodes", "movetime", "wtime", "btime", "winc", "binc", "movestogo", "mate"]
OPTIONS = [
    "Threads",
    "MultiPV",
    "Move Overhead",
    "Ponder",
    "UCI_Chess960",
    "UCI_ShowWDL",
    "OwnBook",
    "BookFile",
    "BookDepth",
    "SyzygyPath",
    "Evaluation",
    "EvalFile",
    "Clear Hash",
    "singular_depth",
    "Nothing",
    "",
]
VALUES = [*NUMBERS, "true", "false", "<empty>", "pst", "material", "classical", "\0", "é", "value"]


def mangled(chance, fen):
    letters = list(fen)
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(len(letters))
        letters[place : place + chance.randint(0, 1)] = chance.choice(
            ["", *"pPkKqQrRnB18/ -wbe36~²"]
        )
    return "".join(letters)


def command(chance):
    pick = chance.choice
    match chance.randrange(12):
        case 0 | 1:
            return f"position fen {pick(FENS)}"
        case 2 | 3:
            return f"position fen {mangled(chance, pick(FENS))}"
        case 4:
            return "position startpos moves " + " ".join(
                chance.choices(MOVES, k=chance.randint(0, 2))
            )
        case 5 | 6 | 7:
            words = [f"{pick(LIMITS)} {pick(NUMBERS)}" for _ in range(chance.randint(0, 3))]
            return " ".join(
                [
                    "go",
                    *words,
                    pick(["", "", "", "infinite", "ponder", f"searchmoves {pick(MOVES)}"]),
                ]
            )
        case 8:
            return f"setoption name {pick(OPTIONS)} value {pick(VALUES)}"
        case 9:
            return pick(
                ["stop", "ponderhit", "isready", "ucinewgame", "uci", "d", "eval", "debug on"]
            )
        case 10:
            return pick(
                ["setoption", "position", "position fen", "setoption name Hash value 1", "stop"]
            )
    return b"?" + bytes(byte for byte in chance.randbytes(20) if byte not in b"\r\n \t\v\f")


def fuzz(host, seed, commands):
    """Send bursts with random pauses, and count the `go`s. Each must have one `bestmove`."""
    chance, searches = random.Random(seed), 0
    while commands > 0:
        burst = [command(chance) for _ in range(min(commands, chance.randint(1, 12)))]
        commands -= len(burst)
        for line in burst:
            host.send(line)
            if chance.random() < 0.2:
                time.sleep(chance.random() * 0.003)
        host.send("stop", "setoption name EndOfBurst")
        said = host.until(lambda line: "EndOfBurst" in line)
        asked = sum(isinstance(line, str) and line.split()[0] == "go" for line in burst)
        assert sum(line.startswith("bestmove") for line in said) == asked, burst
        searches += asked
    return searches

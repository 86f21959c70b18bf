"""A UCI engine for tests. It plays seeded random moves, and misbehaves on request.

Its arguments: `plain` has no Ponder or Chess960, `eager` has them on by default, `xboard` speaks
no UCI, `lacks-WORD` ignores that limit of `go`, and `needs-N` gives no move within fewer nodes.
"""

import os
import random
import sys
import time
from pathlib import Path

import chess

OPTIONS = """\
option name Hash type spin default 16 min 1 max 64
option name Style type combo default random var random var greedy var Mate In One var script
option name Script type string default <empty>
option name Fault type string default <empty>
option name FaultAtPly type spin default 2 min 0 max 999
option name Delay type spin default 0 min 0 max 99999
option name Score type spin default 0 min -9999 max 9999
option name Mate type spin default 0 min -99 max 99
option name EvalFile type string default <empty>
option name Gate type string default <empty>
option name Trace type string default <empty>
option name Weight type spin default 1.5 min 0.5 max 2.5
option name Clear Hash type button"""
EXTRAS = """
option name Ponder type check default false
option name UCI_Chess960 type check default false"""

values = {"Style": "random", "FaultAtPly": "2", "Delay": "0", "Score": "0", "Mate": "0"}


def say(text):
    sys.stdout.write(text + "\n")
    sys.stdout.flush()


def trace(text):
    """Leave a line in a file named after this process, for tests to read."""
    if folder := values.get("Trace"):
        with Path(folder, str(os.getpid())).open("a") as file:
            file.write(text + "\n")


def mates(board, move):
    board.push(move)
    found = board.is_checkmate()
    board.pop()
    return found


def choose(board):
    moves = sorted(board.legal_moves, key=str)
    random.Random(board.occupied + board.ply()).shuffle(moves)
    if values["Style"] == "script":
        return chess.Move.from_uci(values["Script"].split(",")[len(board.move_stack)])
    if values["Style"] == "greedy":
        return max(moves, key=lambda move: board.piece_type_at(move.to_square) or 0)
    if values["Style"] == "Mate In One":
        return max(moves, key=lambda move: mates(board, move))
    return moves[0]


def misbehave(fault):
    if fault == "crash":
        sys.exit("out of <b>cheese} {")
    if fault == "hang":
        time.sleep(600)
    floods = {"flood": "info depth 1\n", "endless": "x", "replies": "readyok\n"}
    while fault in floods:
        sys.stdout.write(floods[fault] * 5000)
    while fault == "stderr":
        sys.stderr.write("x" * 50000)
    return {"illegal": "e1e8", "null": "0000", "same": "a1a1", "junk": "}{[x", "empty": ""}[fault]


def wait_at_gate(board):
    """In a game, think until the Gate folder has a file named GAME-PLY."""
    if values.get("Gate") and (game := values.get("games")):
        while not Path(values["Gate"], f"{game}-{len(board.move_stack)}").exists():
            time.sleep(0.02)


def answer(board, pondering):
    move = choose(board)
    text = board.uci(move)
    if values.get("Fault") and len(board.move_stack) >= int(values["FaultAtPly"]):
        text = misbehave(values["Fault"])
    time.sleep(0 if pondering else int(values["Delay"]) / 1000)
    score = f"mate {values['Mate']}" if int(values["Mate"]) else f"cp {values['Score']}"
    say(f"info depth 3 seldepth 9 score {score} nodes 100 time 0 pv {text}")
    wait_at_gate(board)
    if values.get("Ponder") == "true":
        board.push(move)
        text += "" if board.is_game_over() else f" ponder {board.uci(choose(board))}"
        board.pop()
    return f"bestmove {text}"


def go(board, words):
    limits = dict(zip(words[1::2], words[2::2], strict=False))
    least_nodes = max(int(word[6:]) for word in [*sys.argv, "needs-0"] if word[:6] == "needs-")
    if int(limits.get("nodes", least_nodes)) < least_nodes:
        say("bestmove (none)")
    elif any(f"lacks-{word}" not in sys.argv for word in limits):
        say(answer(board, pondering=False))


def set_position(board, line):
    start, _, played = line.partition(" moves ")
    moves = played.split()
    fen = start.partition(" fen ")[2] or chess.STARTING_FEN
    known = [move.uci() for move in board.move_stack]
    if fen != values.get("fen") or moves[: len(known)] != known:
        board, known = chess.Board(fen, chess960=values.get("UCI_Chess960") == "true"), []
    values["fen"] = fen
    for move in moves[len(known) :]:
        board.push_uci(move)
    return board


def main():
    board, held = chess.Board(), None
    for line in map(str.strip, sys.stdin):
        trace(line)
        if "xboard" in sys.argv:
            say(f"Error (unknown command): {line}")
        elif line == "uci":
            extras = EXTRAS.replace("false", "true") if "eager" in sys.argv else EXTRAS
            say(f"id name Fake 1.0\n{OPTIONS}{'' if 'plain' in sys.argv else extras}\nuciok")
        elif line == "ucinewgame":
            values["games"] = values.get("games", 0) + 1
        elif line == "isready":
            say("readyok")
        elif line.startswith("setoption"):
            name, _, value = line.removeprefix("setoption name ").partition(" value ")
            values[name] = value.removeprefix("<empty>")
            if name == "EvalFile" and Path(value).exists():
                values["Score"] = Path(value).read_text().strip()
            elif name == "EvalFile":
                say(f"info string ERROR: cannot read {value}")
        elif line.startswith("position"):
            board = set_position(board, line)
        elif line.startswith("go ponder"):
            held = answer(board, pondering=True)
        elif line.startswith("go"):
            go(board, line.split())
        elif line in ("stop", "ponderhit") and held:
            say(held)
            held = None
        elif line == "quit":
            return


if __name__ == "__main__":
    main()

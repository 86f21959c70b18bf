"""The conversation with the player."""

import os
import shlex
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

import chess
from rich.console import Console

from core.errors import InputError
from lab.formats.moves import read_move
from lab.match.rules import side_name
from lab.play.board import draw_board
from lab.play.clock import clock_text
from lab.play.opponent import Opponent
from lab.play.scoresheet import AGREED_DRAW, Scoresheet

HELP = """\
Type a move, such as e4, Nf3, O-O, e8=Q or g1f3, or a word:
  hint    ask what Taipan would play, and why
  undo    take back your last move
  moves   list the legal moves
  board   draw the board again
  flip    turn the board round
  draw    offer a draw, or accept one
  resign  give the game up
  quit    save the game and leave"""
PLIES_IN_A_HINT = 8


@dataclass
class PlayDialogue:
    sheet: Scoresheet
    opponent: Opponent
    console: Console
    in_colour: bool
    is_flipped: bool = False
    is_draw_offered: bool = False  # by Taipan, until the player moves

    def run(self) -> None:
        """Play the game, and save it however it ends, even by Ctrl-C."""
        print(f"You play {side_name(self.sheet.terms.player)}. {HELP}")
        moves_at_first = list(self.sheet.board.move_stack)
        try:
            self.continue_game()
            while self.obey(self.ask()):
                pass
        except EOFError:
            print()
        except KeyboardInterrupt:
            print()
            raise
        finally:
            self.put_away(has_changed=self.sheet.board.move_stack != moves_at_first)

    def ask(self) -> str:
        """Read a line. A flag that falls meanwhile is announced at once."""
        board, clock = self.sheet.board, self.sheet.clock
        if self.sheet.ending():
            return input("Press Enter to leave, or type undo: ")
        prompt = f"Your move {board.fullmove_number}{'.' if board.turn == chess.WHITE else '...'} "
        if not clock:
            return input(prompt)
        own, others = clock.movers_seconds(), clock.others_seconds()
        alarm = threading.Timer(own, print, ["\nYour time is up. Press Enter."], {"flush": True})
        alarm.start()
        try:
            return input(f"[You {clock_text(own)}, Taipan {clock_text(others)}] {prompt}")
        finally:
            alarm.cancel()
            self.sheet.check_flag()
            if self.sheet.ending():
                self.announce_ending()

    def obey(self, typed: str) -> bool:
        """Act on one line, and return False when it is time to leave."""
        board = self.sheet.board
        match typed.strip().lower():
            case "undo":
                self.undo()
            case word if word in ("quit", "exit", "q") or self.sheet.ending():
                return False
            case "resign":
                self.sheet.resign()
                self.announce_ending()
                return False
            case "draw" if self.is_draw_offered or self.opponent.accepts_draw(board):
                self.sheet.declared = AGREED_DRAW
                self.announce_ending()
                return False
            case "draw":
                print("Taipan declines the draw.")
            case "hint":
                self.hint()
            case "moves":
                print(" ".join(sorted(map(board.san, board.legal_moves))))
            case "board":
                self.draw()
            case "flip":
                self.is_flipped = not self.is_flipped
                self.draw()
            case "help" | "?":
                print(HELP)
            case "":
                pass
            case _:
                self.try_move(typed)
        return True

    def try_move(self, typed: str) -> None:
        try:
            self.sheet.push(read_move(self.sheet.board, typed))
        except InputError as error:
            print(str(error))
        else:
            self.continue_game()

    def continue_game(self) -> None:
        """Let Taipan move if it is its turn, and show the player the position."""
        self.is_draw_offered = False
        self.sheet.save()
        if self.sheet.board.turn != self.sheet.terms.player and not self.sheet.ending():
            self.reply()
            self.sheet.save()
        self.draw()
        self.announce_ending()
        if self.is_draw_offered:
            print("Taipan offers a draw. Type draw to accept it, or move.")
        if self.sheet.clock:
            self.sheet.clock.start()

    def reply(self) -> None:
        sheet, board = self.sheet, self.sheet.board
        if sheet.clock:
            sheet.clock.start()
        with self.console.status("Taipan is thinking"):
            move = self.opponent.choose(board, sheet.clock)
            sheet.check_flag()
        if sheet.ending():
            return
        if not move:
            print("Taipan resigns.")
            sheet.resign()
            return
        print(f"Taipan plays {board.variation_san([move])}")
        sheet.push(move)
        self.is_draw_offered = not sheet.ending() and self.opponent.offers_draw(board)

    def undo(self) -> None:
        board = self.sheet.board
        plies = 2 if board.turn == self.sheet.terms.player else 1
        if len(board.move_stack) < plies:
            print("You have no move to take back.")
            return
        for _ in range(plies):
            move = self.sheet.pop()
        print(f"Took back {board.variation_san([move])}")
        self.continue_game()

    def hint(self) -> None:
        board, line = self.sheet.board, self.opponent.hint(self.sheet.board)
        if line.mate:
            worth = f"{'you mate' if line.mate > 0 else 'you are mated'} in {abs(line.mate)}"
        else:
            worth = f"{(line.centipawns or 0) / 100:+.2f} for you"
        moves = board.variation_san(line.moves[:PLIES_IN_A_HINT])
        print(f"Hint: {board.san(line.moves[0])} ({worth}): {moves}")

    def draw(self) -> None:
        bottom = self.sheet.terms.player != self.is_flipped
        self.console.print(draw_board(self.sheet.board, bottom, self.in_colour))

    def announce_ending(self) -> None:
        if ending := self.sheet.ending():
            print(f"{ending.reason}: {ending.result}")
        elif self.sheet.board.is_check():
            print("You are in check.")

    def put_away(self, has_changed: bool) -> None:
        sheet = self.sheet
        if not (has_changed or sheet.declared):
            sheet.path.unlink(missing_ok=True)
            print("No move was played, so there is no game to save.")
            return
        sheet.save()
        print(f"The game is saved in {sheet.path}")
        if not sheet.ending():
            print(f"To go on with it: taipan play --resume {as_argument(sheet.path)}")
        if sheet.board.move_stack:
            print(f"To analyse it: taipan analyse {as_argument(sheet.path)}")


def as_argument(path: Path) -> str:
    """Write a path so that a shell takes it as one word, and a command not as a flag."""
    text = f".{os.sep}{path}" if str(path).startswith("-") else str(path)
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)

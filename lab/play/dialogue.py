"""The conversation with the player."""

from dataclasses import dataclass

import chess
from rich.console import Console

from core.errors import InputError
from engine import Engine, Limits
from lab.formats.moves import read_move
from lab.play.board import draw_board
from lab.play.scoresheet import Scoresheet

HELP = """\
Type a move, such as e4, Nf3, O-O, e8=Q or g1f3, or a word:
  hint    ask what Taipan would play
  undo    take back your last move
  moves   list the legal moves
  board   draw the board again
  resign  give the game up
  quit    save the game and leave"""


@dataclass
class PlayDialogue:
    sheet: Scoresheet
    opponent: Engine
    adviser: Engine  # gives the hints, at full strength
    limits: Limits
    console: Console
    in_colour: bool

    def run(self) -> None:
        """Play the game, and save it however it ends, even by Ctrl-C."""
        print(f"You play {chess.COLOR_NAMES[self.sheet.player].capitalize()}. {HELP}")
        try:
            self.continue_game()
            while self.obey(input(self.prompt())):
                pass
        except EOFError:
            print()
        except KeyboardInterrupt:
            print()
            raise
        finally:
            self.put_away()

    def prompt(self) -> str:
        if self.sheet.ending():
            return "Press Enter to leave, or type undo: "
        board = self.sheet.board
        return f"Your move {board.fullmove_number}{'.' if board.turn == chess.WHITE else '...'} "

    def obey(self, typed: str) -> bool:
        """Act on one line, and return False when it is time to leave."""
        board = self.sheet.board
        match typed.strip().lower():
            case "undo":
                self.undo()
            case word if word in ("quit", "exit", "q") or self.sheet.ending():
                return False
            case "resign":
                self.sheet.has_resigned = True
                self.announce_ending()
                return False
            case "hint":
                print(f"Hint: {board.san(self.move_of(self.adviser))}")
            case "moves":
                print(" ".join(sorted(map(board.san, board.legal_moves))))
            case "board":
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
            self.sheet.board.push(read_move(self.sheet.board, typed))
        except InputError as error:
            print(str(error))
        else:
            self.continue_game()

    def continue_game(self) -> None:
        """Let Taipan move if it is its turn, and show the player the position."""
        board = self.sheet.board
        self.sheet.save()
        if board.turn != self.sheet.player and not self.sheet.ending():
            with self.console.status("Taipan is thinking"):
                move = self.move_of(self.opponent)
            print(f"Taipan plays {board.variation_san([move])}")
            board.push(move)
            self.sheet.save()
        self.draw()
        self.announce_ending()

    def undo(self) -> None:
        board = self.sheet.board
        plies = 2 if board.turn == self.sheet.player else 1
        if len(board.move_stack) < plies:
            print("You have no move to take back.")
            return
        for _ in range(plies):
            move = board.pop()
        print(f"Took back {board.variation_san([move])}")
        self.continue_game()

    def move_of(self, engine: Engine) -> chess.Move:
        move = engine.search(self.sheet.board.copy(), self.limits).move
        assert move
        return move

    def draw(self) -> None:
        self.console.print(draw_board(self.sheet.board, self.sheet.player, self.in_colour))

    def announce_ending(self) -> None:
        if ending := self.sheet.ending():
            print(f"{ending.reason}: {ending.result}")
        elif self.sheet.board.is_check():
            print("You are in check.")

    def put_away(self) -> None:
        if self.sheet.board.move_stack or self.sheet.has_resigned:
            self.sheet.save()
            print(f"The game is saved in {self.sheet.path}")
        else:
            self.sheet.path.unlink(missing_ok=True)
            print("No move was played, so there is no game to save.")

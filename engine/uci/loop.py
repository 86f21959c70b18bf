"""The UCI loop: reads commands until `quit` or the end of the input."""

import contextlib
import ctypes
import gc
import os
import re
import sys
from typing import TYPE_CHECKING, NoReturn

from engine.uci.dialogue import Dialogue
from engine.uci.options import advertised_options
from engine.version import VERSION

if TYPE_CHECKING:
    from engine.uci.session import Session

WORDS = "uci|debug|isready|setoption|ucinewgame|position|go|stop|ponderhit|quit|bench|d|eval|help"
COMMAND = re.compile(rf"(?<!\S)({WORDS})(?!\S)(.*)", re.I | re.S | re.A)  # skips unknown words
INTERRUPTED = 130
HELP = """\
Taipan speaks UCI, the protocol of chess GUIs. To use it by hand, type:
  position startpos moves e2e4 e7e5   set a position; or: position fen FEN
  go depth 10                         search; also movetime MS, nodes N, mate N or infinite
  stop                                end the search
  d                                   draw the board
  eval                                show the static evaluation
  go perft 4                          count the legal moves to a depth
  bench                               measure the speed
  uci                                 list the options
  setoption name Hash value 64        set one
  ucinewgame                          forget earlier searches
  quit                                leave
For games, matches and tuning, leave and run: taipan --help"""


def serve() -> NoReturn:
    dialogue = Dialogue()
    if os.isatty(0):
        dialogue.send(f"Taipan {VERSION} speaks UCI: try `go depth 10`, `help` or `quit`.")
    status = INTERRUPTED
    with contextlib.suppress(KeyboardInterrupt):
        converse(dialogue)
        status = 0
    os._exit(status)  # all is written, and freeing a large hash table would only keep the host


def converse(dialogue: Dialogue) -> None:
    session = None
    for line in dialogue.lines():
        if not (found := COMMAND.search(line)):
            continue
        command, arguments = found[1].lower(), found[2]
        if command == "quit":
            if session:
                session.quit()
            return
        if command == "help":
            (session.answer if session else dialogue.send)(*HELP.splitlines())
            continue
        if command == "uci":
            (session.answer if session else dialogue.send)(*greeting())
        session = session or open_session(dialogue)
        if command != "uci":
            session.handle(command, arguments)
    if session:
        session.finish()


def greeting() -> list[str]:
    options = [option.advertisement() for option in advertised_options()]
    return [f"id name Taipan {VERSION}", "id author the Taipan developers", *options, "uciok"]


def open_session(dialogue: Dialogue) -> "Session":
    """Load the engine, after `uci` has been answered and on the thread that reads.

    On Windows, loading a native library hangs while another thread waits on a pipe.
    """
    from engine.uci.session import Session

    if sys.platform == "win32":
        ctypes.WinDLL("winmm").timeBeginPeriod(1)  # or a wait may end 16 ms past its deadline
    session = Session(dialogue)
    gc.freeze()  # spares later collections, which may come on the clock, all that is loaded
    return session

import os
import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from lab.match.folder import MatchFolder
from lab.watch.games import is_running
from lab.watch.server import MatchServer

NICENESS = 5  # the engines come first


def run(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a match.")],
    port: Annotated[
        int, typer.Option(min=0, max=65535, show_default=False, help="By default, any free one.")
    ] = 0,
    until_eof: Annotated[bool, typer.Option("--until-eof", hidden=True)] = False,
) -> None:
    """Serve a live page for a match, running or finished, to this machine alone.

    Example: taipan watch run1 --port 8000
    """
    match_folder = MatchFolder(folder)
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder; give the --out of a match")
    if not (folder / "match.json").exists():
        raise InputError(f"{folder} is not the folder of a match: it has no match.json")
    is_running(folder)  # which refuses the notes of a newer Taipan
    with MatchServer(match_folder, port) as server:
        print(f"Live page: {server.address}", flush=True)
        if sys.platform != "win32":
            os.nice(NICENESS)
        if until_eof:  # for `match --watch`
            threading.Thread(target=server.serve_forever, daemon=True).start()
            sys.stdin.read()
            server.wait_for_silence()
            server.shutdown()
        else:
            print("Ctrl-C stops serving it, and leaves the match alone.", file=sys.stderr)
            server.serve_forever()

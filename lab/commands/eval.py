import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import chess
import typer

from core.fen import board_from_fen
from eval import CLASSICAL, DEFAULT_EVALUATION, EVALUATIONS
from eval.breakdown import break_down
from eval.choice import encode_model, load_model
from eval.network.file import Network
from eval.scorer import Scorer
from lab.compiling import load_kernel
from lab.files import replace_file
from lab.outputs import Force, require_writable

NETWORK_NOTE = (
    f"The network does not use these terms. They are those of `{CLASSICAL}`, for comparison;\n"
    "the last row is how the network's score differs from their sum."
)


def run(
    fen: Annotated[str, typer.Option(help="The position.")] = chess.STARTING_FEN,
    evaluation: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help=f"{', '.join(EVALUATIONS)}, or a file. "
            f"By default {DEFAULT_EVALUATION}; to export, {CLASSICAL}.",
        ),
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the parameters out for editing.")
    ] = None,
    force: Force = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Show a position's static score by term, from White's side.

    Example: taipan eval --fen "8/5k2/8/3P4/8/8/8/4K3 w - - 0 1"
    """
    if evaluation is None:
        evaluation = CLASSICAL if export else DEFAULT_EVALUATION
    board, model = board_from_fen(fen), load_model(evaluation)
    if export:
        require_writable(export, force, inputs=[Path(evaluation)])
        replace_file(export, encode_model(model))
        print(json.dumps({"exported": str(export)}) if as_json else f"Wrote {export}")
        return
    load_kernel()
    breakdown = break_down(Scorer(model), board)
    if as_json:
        print(json.dumps(asdict(breakdown), indent=2))
        return
    *terms, total = breakdown.lines()
    print(*terms, *([NETWORK_NOTE] if isinstance(model, Network) else []), total, sep="\n")

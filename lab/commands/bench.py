from typing import Annotated

import typer

from engine.bench import BENCH_DEPTH, bench
from engine.search.scores import MAX_DEPTH
from eval import DEFAULT_EVALUATION
from lab.compiling import load_kernel


def run(
    depth: Annotated[int, typer.Option(min=1, max=MAX_DEPTH, help="In plies.")] = BENCH_DEPTH,
    evaluation: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="The evaluation to search with.")
    ] = DEFAULT_EVALUATION,
) -> None:
    """Search fixed positions. The node count is the same on every run and processor.

    Example: taipan bench --depth 10
    """
    load_kernel()
    for line in bench(depth, evaluation):
        print(line, flush=True)

"""Command-line options that several commands share."""

from typing import Annotated

import typer

from lab.stats.sprt import Model

LARGEST = 10**9

Engine = Annotated[str, typer.Option("--engine", metavar="ENGINE", help="As for taipan match.")]
Movetime = Annotated[
    int | None, typer.Option(min=1, max=LARGEST, metavar="MS", help="Fixed time a move.")
]
Nodes = Annotated[int | None, typer.Option(min=1, max=10**15, metavar="N", help="Nodes a move.")]
Depth = Annotated[int | None, typer.Option(min=1, max=LARGEST, metavar="N", help="Depth a move.")]
Chess960 = Annotated[bool, typer.Option("--chess960", help="Use the rules of Chess960.")]
Timeout = Annotated[
    int,
    typer.Option(
        min=1,
        max=10**6,
        metavar="SECONDS",
        help="After this long, a search by nodes or depth counts as hung.",
    ),
]
Concurrency = Annotated[
    int | None,
    typer.Option(
        min=1, max=10**6, metavar="N", help="How many at once. By default, as the cores allow."
    ),
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on the workers of this Dask scheduler.")
]
SprtBounds = Annotated[
    tuple[float, float] | None,
    typer.Option(metavar="ELO0 ELO1", help="Test whether the first engine gains ELO0 or ELO1."),
]
SprtModel = Annotated[Model, typer.Option(help="Whether the SPRT's bounds are nElo or Elo.")]
Alpha = Annotated[float, typer.Option(help="The SPRT's rate of false passes.")]
Beta = Annotated[float, typer.Option(help="The SPRT's rate of false failures.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from core.errors import InputError
from lab.jobs.start import start_workers
from lab.match import arguments
from lab.match.entrants import admit, games_that_fit
from lab.match.rules import Rules
from lab.progress import Progress, warn
from lab.solve.marking import Question, ask
from lab.solve.scorecard import Scorecard
from lab.solve.suite import read_suite
from lab.stats.terminal import printable
from lab.uci.limits import GoLimits
from lab.uci.spec import SELF, parse_engine

DEFAULT_LIMITS = GoLimits(movetime=1000)


def run(
    suite: Annotated[Path, typer.Argument(metavar="SUITE", help="An EPD file.")],
    engine: arguments.Engine = SELF,
    movetime: arguments.Movetime = None,
    nodes: arguments.Nodes = None,
    depth: arguments.Depth = None,
    chess960: arguments.Chess960 = False,
    concurrency: arguments.Concurrency = None,
    timeout: arguments.Timeout = 600,
    scheduler: arguments.Scheduler = None,
    json: arguments.Json = False,
) -> None:
    """Run an EPD test suite, by default for a second a position.

    Example: taipan solve wacnew.epd --engine stockfish --movetime 100
    """
    problems = read_suite(suite, chess960)
    spec = parse_engine(engine)
    if spec.limits.clock:
        raise InputError("a suite has no clock; use st=, nodes= or depth= in place of tc=")
    limits = spec.limits.over(GoLimits(None, movetime, nodes, depth)) or DEFAULT_LIMITS
    rules = Rules(chess960=chess960)
    (spec,) = admit([replace(spec, limits=limits)], rules)
    if not scheduler:
        concurrency = concurrency or games_that_fit([spec], rules)
    questions = (Question(problem, spec, chess960, timeout) for problem in problems)
    card = Scorecard(spec, len(problems))
    solved = 0
    try:
        with (
            start_workers(concurrency, scheduler, spec.files.values()) as workers,
            Progress("Positions", len(problems)) as progress,
        ):
            for question, answer in workers.run(ask, questions, lambda: progress.advance(0)):
                card.marked.append((question.problem, answer))
                solved += answer.solved
                progress.advance(note=f"{solved} solved")
                if answer.error:
                    warn(printable(f"{suite}:{answer.line}: {answer.error}"))
    finally:
        if card.marked and json:
            print(card.to_json())
        elif card.marked:
            card.show()

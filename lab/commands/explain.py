import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import chess
import typer

from core.errors import InputError
from core.fen import board_from_fen
from engine import Engine, Limits
from engine.search.scores import MAX_DEPTH
from eval import DEFAULT_EVALUATION, EVALUATIONS
from eval.scorer import Scorer
from lab.compiling import load_kernel
from lab.explain.chess_position import ChessPosition
from lab.explain.comparison import Comparison, compare
from lab.explain.estimate import require_quick
from lab.explain.numbers import DEEPEST, parse_nested
from lab.explain.page import comparison_page, table_page
from lab.explain.recording import Method
from lab.explain.terminal import print_comparison, print_table
from lab.explain.tictactoe import SQUARES, TicTacToe, parse_board
from lab.explain.typed_tree import TypedTree
from lab.files import replace_file
from lab.outputs import require_writable

CHESS_DEPTH = 3


def run(
    fen: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A chess position. By default, the start.")
    ] = None,
    tree: Annotated[
        str | None, typer.Option(metavar="LISTS", help="Leaves in brackets: [[3,5],[2,9]].")
    ] = None,
    tictactoe: Annotated[
        str | None, typer.Option(metavar="BOARD", help="Nine of x, o and a dot, row by row.")
    ] = None,
    matrix: Annotated[
        str | None, typer.Option(metavar="ROWS", help="Payoffs to the row player: [[1,-1],[-1,1]].")
    ] = None,
    depth: Annotated[
        int | None,
        typer.Option(
            min=1, max=MAX_DEPTH, metavar="N", help="In plies: 3 for chess, all for tic-tac-toe."
        ),
    ] = None,
    evaluation: Annotated[
        str | None,
        typer.Option(metavar="NAME_OR_FILE", help=f"{', '.join(EVALUATIONS)}, or a file."),
    ] = None,
    show: Annotated[
        Method, typer.Option(case_sensitive=False, help="The search whose tree is shown.")
    ] = Method.ALPHA_BETA,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also draw it as a web page.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Let --html replace a file.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """See minimax and alpha-beta at work on chess, a tree, tic-tac-toe or a payoff matrix.

    Example: taipan explain --tree "[[[3,5],[6,9]],[[1,2],[0,-1]]]" --html tree.html
    """
    if sum(given is not None for given in (fen, tree, tictactoe, matrix)) > 1:
        raise InputError("give only one of --fen, --tree, --tictactoe and --matrix")
    if evaluation is not None and (tree, tictactoe, matrix) != (None, None, None):
        raise InputError("--evaluation is for chess only")
    if depth is not None and (tree, matrix) != (None, None):
        raise InputError("--depth is for chess and tic-tac-toe only")
    if html and not html.parent.is_dir():
        raise InputError(f"{html}: there is no folder {html.parent}")
    if html:
        require_writable(html, force, [Path(evaluation.strip())] if evaluation else [])

    if matrix is not None:
        explain_matrix(matrix, html, as_json)
    else:
        comparison: Comparison[Any]
        if tree is not None:
            comparison = compare(TypedTree(parse_nested(tree, "tree")), DEEPEST)
        elif tictactoe is not None:
            comparison = compare(TicTacToe(parse_board(tictactoe)), depth or SQUARES)
        else:
            board = chess.Board() if fen is None else board_from_fen(fen)
            comparison = compare_chess(board, depth or CHESS_DEPTH, evaluation)
        if html:
            replace_file(html, comparison_page(comparison, show))
        if as_json:
            print(json.dumps(comparison.figures(), indent=2))
        else:
            print_comparison(comparison, show)
    if html and not as_json:
        print(f"Wrote {html}")


def compare_chess(board: chess.Board, depth: int, evaluation: str | None) -> Comparison[chess.Move]:
    engine = Engine(evaluation=(evaluation or DEFAULT_EVALUATION).strip())
    load_kernel()
    position = ChessPosition(board, Scorer(engine.model).score)
    require_quick(position, depth)
    comparison = compare(position, depth)
    comparison.compiled_nodes = engine.search(board, Limits(depth=depth)).nodes
    return comparison


def explain_matrix(text: str, html: Path | None, as_json: bool) -> None:
    from lab.explain.matrix import INTRODUCTION, parse_matrix, solve  # scipy is slow to import

    matrix = parse_matrix(text)
    solution = solve(matrix)
    headers, rows = solution.table(matrix)
    if html:
        replace_file(html, table_page(INTRODUCTION, headers, rows, solution.remarks()))
    if as_json:
        print(json.dumps(asdict(solution), indent=2))
    else:
        print(INTRODUCTION, end="\n\n")
        print_table(headers, rows, solution.remarks())

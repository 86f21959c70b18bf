"""An analysis in sentences and tables, which serve the terminal and the page alike."""

from collections.abc import Sequence

import chess
from chess.engine import Cp, Score

from lab.analysis.chances import winning_chances
from lab.analysis.losses import Losses, PlayerLosses, losses_in
from lab.analysis.results import AnalysedGame, AnalysedMove, Analysis, BestLine
from lab.stats.wording import TextTable

LOSS_HEADERS = ["Moves", "Loss per move", "Inaccuracies", "Mistakes", "Blunders", "Missed mates"]
MOST_TURNING_POINTS = 10
PLIES_SHOWN = 8  # of a line in a table


def score_text(score: Score) -> str:
    """Write White's score in pawns, as `#3` or `#-3` for a mate, or as the result once mated."""
    if (centipawns := score.score()) is not None:
        return f"{centipawns / 100:+.2f}" if centipawns else "0.00"
    if score.mate() == 0:
        return "1-0" if score > Cp(0) else "0-1"
    return f"#{score.mate()}"


def line_text(san: Sequence[str], number: int, colour: chess.Color) -> str:
    """Number the moves of a line that begins with this side's move."""
    words = [] if colour == chess.WHITE else [f"{number}..."]
    for ply, move in enumerate(san, start=colour == chess.BLACK):
        words += [move] if ply % 2 else [f"{number + ply // 2}.", move]
    return " ".join(words)


def remark(move: AnalysedMove) -> str:
    """Say how a move fell short, or nothing if it did not."""
    if not move.judgement:
        return ""
    mate = f"Missed mate in {move.missed_mate}. " if move.missed_mate else ""
    return f"{move.judgement.capitalize()}. {mate}{move.best.san[0]} was best."


def title(game: AnalysedGame) -> str:
    source = game.source
    return f"{source.player(chess.WHITE)} - {source.player(chess.BLACK)}, {source.pgn.result}"


def method(analysis: Analysis) -> str:
    left = f" Games left unfinished: {analysis.unfinished}." if analysis.unfinished else ""
    return (
        f"Analysed by {analysis.engine} at {analysis.limits}. Scores are White's; "
        f"losses are percentage points of winning chances.{left}"
    )


def game_table(game: AnalysedGame) -> TextTable:
    rows = [
        [game.source.player(colour), _accuracy(game, colour), *_cells(losses_in(moves))]
        for colour in chess.COLORS
        if (moves := game.moves_of(colour))
    ]
    return TextTable(title(game), ["Player", "Accuracy", *LOSS_HEADERS], rows)


def games_table(games: Sequence[AnalysedGame]) -> TextTable:
    def side(game: AnalysedGame, colour: chess.Color) -> list[str]:
        losses = losses_in(game.moves_of(colour))
        counts = f"{losses.inaccuracies}/{losses.mistakes}/{losses.blunders}"
        return [_accuracy(game, colour), counts]

    rows = [
        [f"{game.source.number}. {title(game)}", *side(game, chess.WHITE), *side(game, chess.BLACK)]
        for game in games
    ]
    return TextTable("Games", ["Game", "White", "?!/?/??", "Black", "?!/?/??"], rows)


def turning_points(analysis: Analysis) -> list[tuple[AnalysedGame, AnalysedMove]]:
    """Pick the missed mates and costliest moves, in the order they were played."""
    asked = (analysis.player or "").casefold()
    judged = [
        (game, move)
        for game in analysis.games
        for move in game.moves
        if move.judgement and asked in ("", game.source.player(move.colour).casefold())
    ]
    judged.sort(key=lambda it: (it[1].missed_mate != 1, -it[1].loss))
    return sorted(judged[:MOST_TURNING_POINTS], key=lambda it: (it[0].source.number, it[1].ply))


def turning_point(move: AnalysedMove) -> str:
    before, after = (winning_chances(it, move.colour) for it in (move.best.score, move.score))
    side = chess.COLOR_NAMES[move.colour].capitalize()
    mate = f", missing mate in {move.missed_mate}" if move.missed_mate else ""
    return (
        f"{move.label} {move.judgement}{mate}: {score_text(move.best.score)} to "
        f"{score_text(move.score)}, {side}'s chances {before:.0f}% to {after:.0f}%"
    )


def best_line(move: AnalysedMove) -> str:
    return line_text(move.best.san[:PLIES_SHOWN], move.number, move.colour)


def player_table(player: PlayerLosses) -> TextTable:
    parts = {name.capitalize(): losses for name, losses in player.by_phase.items()}
    parts |= {f"As {name.capitalize()}": losses for name, losses in player.by_colour.items()}
    rows = [[name, *_cells(losses)] for name, losses in (parts | {"In all": player.total}).items()]
    games = f"{player.games} game{'s' * (player.games != 1)}"
    heading = f"{player.name}: {games}, accuracy {player.accuracy:.1f}%"
    return TextTable(heading, ["", *LOSS_HEADERS], rows)


def weakness(player: PlayerLosses) -> str:
    """Say in which phase and with which colour a player loses most on each move."""
    if not player.total.loss_per_move:
        return f"{player.name} loses nothing."
    phase, colour = (
        max(parts, key=lambda name: parts[name].loss_per_move)
        for parts in (player.by_phase, player.by_colour)
    )
    rates = {f"{losses.loss_per_move:.1f}" for losses in player.by_colour.values()}
    more = f", and more as {colour.capitalize()}" if len(rates) > 1 else ""
    return f"{player.name} loses most in the {phase}{more}."


def best_lines_text(board: chess.Board, lines: Sequence[BestLine]) -> list[str]:
    if not lines[0].moves:
        ending = "Checkmate" if board.is_check() else "Stalemate"
        return [f"{ending}: there is no move to play."]
    return ["  Score  Chances  Depth  Line"] + [
        f"{score_text(line.score):>7} {winning_chances(line.score):7.0f}% {line.depth:6}  "
        + line_text(line.san, board.fullmove_number, board.turn)
        for line in lines
    ]


def _accuracy(game: AnalysedGame, colour: chess.Color) -> str:
    accuracy = game.accuracy[colour]
    return "" if accuracy is None else f"{accuracy:.1f}%"


def _cells(losses: Losses) -> list[str]:
    counts = losses.inaccuracies, losses.mistakes, losses.blunders, losses.missed_mates
    return [str(losses.moves), f"{losses.loss_per_move:.1f}", *map(str, counts)]

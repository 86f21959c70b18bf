"""An analysis at the terminal."""

from lab.analysis import wording
from lab.analysis.losses import main_players
from lab.analysis.results import Analysis
from lab.stats.terminal import print_tables, printable
from lab.stats.wording import TextTable


def print_analysis(analysis: Analysis) -> None:
    games = analysis.games
    print_tables(
        [wording.games_table(games) if games[1:] else _turned(wording.game_table(games[0]))]
    )
    points = wording.turning_points(analysis)
    print("Turning points" if points else "No move fell short.")
    for game, move in points:
        place = f"Game {game.source.number}, " if games[1:] else ""
        print(f"  {place}{wording.turning_point(move)}\n      Best: {wording.best_line(move)}")
    print()
    players = main_players(analysis)
    if players:
        print_tables([_turned(wording.player_table(player)) for player in players])
    for sentence in [*map(wording.weakness, players), wording.method(analysis)]:
        print(printable(sentence))


def _turned(table: TextTable) -> TextTable:
    """Swap rows and columns, so that the long headers fit in 80 columns."""
    headers, *rows = map(list, zip(table.headers, *table.rows, strict=True))
    return TextTable(table.title, ["", *headers[1:]], rows)

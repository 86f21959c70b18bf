"""Writing a search's reports as `info` and `bestmove` lines."""

from engine.reports import Line, Report


def info_lines(report: Report, show_wdl: bool) -> list[str]:
    effort = (
        f"nodes {report.nodes} nps {report.nodes_per_second} hashfull {report.hashfull}"
        f" tbhits {report.tablebase_hits} time {round(1000 * report.seconds)}"
    )
    if report.current_move:
        current = f"currmove {report.current_move} currmovenumber {report.current_move_number}"
        return [f"info depth {report.depth} {current} {effort}"]
    return [
        f"info depth {line.depth} seldepth {line.selective_depth} multipv {number}"
        f" {score_words(line, show_wdl)} {effort}{pv_words(line)}"
        for number, line in enumerate(report.lines, start=1)
    ]


def score_words(line: Line, show_wdl: bool) -> str:
    words = f"score cp {line.centipawns}" if line.mate is None else f"score mate {line.mate}"
    if line.bound:
        words += f" {line.bound}bound"
    return words + " wdl {} {} {}".format(*line.wdl) if show_wdl else words


def pv_words(line: Line) -> str:
    return " pv " + " ".join(move.uci() for move in line.moves) if line.moves else ""


def bestmove_line(result: Report) -> str:
    ponder = f" ponder {result.ponder}" if result.ponder else ""
    return f"bestmove {result.move or '0000'}{ponder}"

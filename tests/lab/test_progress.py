import lab.progress
from lab.progress import Progress


def test_plain_lines_count_only_this_runs_work_towards_the_time_left(monkeypatch, capsys):
    now = [0.0]
    monkeypatch.setattr(lab.progress.time, "monotonic", lambda: now[0])
    with Progress("Games", total=100, done=40) as progress:
        progress.advance()
        now[0] = 20.0
        progress.advance(9, "even")
    assert capsys.readouterr() == ("", "Games: 50 of 100, 0:00:20 elapsed, 0:01:40 left, even\n")

"""Rating lists, against what Ordo prints for the same games."""

import pytest

from tests.lab.support import printed_json, refusal, taipan

# White, Black, and White's wins, draws and losses. Colours are uneven, so not all games pair up.
FIELD = [
    *[("A", "B", 9, 6, 3), ("B", "A", 4, 5, 6), ("A", "C", 11, 3, 1), ("C", "B", 2, 7, 8)],
    *[("B", "C", 5, 2, 2), ("D", "C", 3, 4, 6), ("C", "D", 4, 4, 1), ("A", "D", 7, 1, 0)],
]
SWEEPS = [("Top", "A", 6, 0, 0), ("B", "Top", 0, 0, 4), ("D", "Last", 5, 0, 0)]


@pytest.fixture
def files(tmp_path):
    def write(*parts):
        paths = [tmp_path / f"{number}.pgn" for number in range(len(parts))]
        for path, part in zip(paths, parts, strict=True):
            path.write_text(
                "".join(
                    f'[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n\n{result}\n\n'
                    * count
                    for white, black, *counts in part
                    for result, count in zip(("1-0", "1/2-1/2", "0-1"), counts, strict=True)
                )
            )
        return paths

    return write


def listed(capsys, *arguments, field="elo"):
    return {it["name"]: it[field] for it in printed_json(capsys, "stats", *arguments)["ratings"]}


@pytest.mark.parametrize(
    ("anchors", "ordos"),
    [  # from ordo -z 200.24 -N 2, with -a 0, with -A C -a 2500, and with -M -m
        ([], [725.66, 179.0, 76.22, -72.35, -182.88, -640.49]),
        (["C=2500"], [3298.01, 2751.34, 2648.57, 2500.0, 2389.47, 1931.86]),
        (["A=2900", "D=2400"], [3439.66, 2900.0, 2770.14, 2583.02, 2400.0, 1942.39]),
    ],
)
def test_ratings_and_bounds_are_ordos(files, capsys, anchors, ordos):
    options = [word for anchor in anchors for word in ("--anchor", anchor)]
    ratings = listed(capsys, *files(FIELD[:3], FIELD[3:], SWEEPS), *options)
    assert list(ratings) == ["Top", "A", "B", "C", "D", "Last"]
    assert list(ratings.values()) == pytest.approx(ordos, abs=0.1)


def test_bounds_and_anchors_are_marked(files, capsys):
    arguments = *files(FIELD, SWEEPS), "--anchor", "C=2500"
    top, a, _, c, _, last = printed_json(capsys, "stats", *arguments)["ratings"]
    assert (top["bound"], top["elo_error"], top["games"]) == ("lower", None, 10)
    assert (c["anchor"], c["elo"], c["elo_error"], last["bound"]) == (True, 2500, 0, "upper")
    assert a["elo_error"] > 50 and not a["bound"]
    assert taipan("stats", *arguments) == 0
    printed = capsys.readouterr().out
    for text in (f"> {top['elo']:.1f}", "2500.0 (anchor)", f"< {last['elo']:.1f}"):
        assert text in printed


def test_a_sweep_between_two_has_even_chances_at_its_bound(files, capsys):
    paths = files([("A", "B", 5, 0, 0), ("B", "A", 0, 0, 5)])
    ratings = listed(capsys, *paths)
    expected_score = 1 / (1 + 10 ** ((ratings["B"] - ratings["A"]) / 400))
    assert expected_score ** (2 * 10) == pytest.approx(0.5, abs=1e-4)
    assert ratings["A"] == -ratings["B"]
    anchored = listed(capsys, *paths, "--anchor", "B=1000")
    assert anchored == pytest.approx({"A": 1000 + 2 * ratings["A"], "B": 1000})


def test_groups_and_chains_get_bounds_and_strangers_nothing(files, capsys):
    below = [("D", "E", 3, 0, 0), ("E", "F", 2, 2, 1), ("F", "G", 1, 0, 0), ("X", "Y", 1, 1, 0)]
    paths = files(FIELD, below)
    ratings, bounds = listed(capsys, *paths), listed(capsys, *paths, field="bound")
    assert list(ratings) == [*"ABCDEFGXY"] and ratings["X"] is None
    assert ratings["E"] - ratings["F"] == pytest.approx(70.44, abs=0.01)  # a score of 60%
    assert [name for name in bounds if bounds[name] == "upper"] == [*"EFG"]
    assert listed(capsys, *paths, "--anchor", "A=0", "--anchor", "Y=-9000")["X"] < -8000


def test_a_file_counts_once_and_an_empty_one_does_no_harm(files, capsys):
    field, empty = files(FIELD, [])
    assert listed(capsys, field, empty, field, field="games") == listed(
        capsys, field, field="games"
    )


@pytest.mark.parametrize(
    ("anchors", "cause"),
    [
        (["A"], "NAME=ELO"),
        (["A=nan"], "NAME=ELO"),
        (["A=99999"], "from -10000 to 10000"),
        (["Z=1"], "no game of Z"),
        (["A=1", "A=2"], "two ratings"),
    ],
)
def test_a_bad_anchor_is_refused(files, capsys, anchors, cause):
    options = [word for anchor in anchors for word in ("--anchor", anchor)]
    assert cause in refusal(capsys, "stats", *files(FIELD), *options)


@pytest.mark.parametrize(("wins", "verdict"), [(1, "shares the lead in"), (2, "A leads")])
def test_an_engine_leads_only_if_it_is_ahead(files, capsys, wins, verdict):
    games = [("A", "B", wins, 0, 1), ("A", "C", 3, 0, 1), ("B", "C", 3, 0, 1)]
    assert taipan("stats", *files(games)) == 0
    assert f"{verdict} the field of 3" in capsys.readouterr().out

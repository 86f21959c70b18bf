import re

import chess
import pytest

from engine.search.tunables import FORMER_NAMES, RANGES
from eval.network.file import encode_network
from tests.host import ROOT, Host
from tests.networks import network_of, random_parts, reference_score

A_ROOK_UP = "4k3/pp6/8/8/8/8/PP6/R3K3 w - - 0 1"
ROOK_IS_WORTH = "format = 1\n[material.rook]\nmiddlegame = {0}\nendgame = {0}\n"


def advertised(host):
    return re.findall(r"option name (.*) type", "\n".join(host.ask("uci")))


def test_the_manual_lists_the_options_that_are_advertised(host):
    manual = (ROOT / "docs" / "options.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `([A-Z][\w ]+)` \|", manual.split("\n## ")[0], re.M) == advertised(host)


def test_tunables_are_advertised_only_for_tuning_and_can_always_be_set(host):
    with Host(TAIPAN_TUNE=1) as tuned:
        assert set(advertised(tuned)) - set(advertised(host)) == set(RANGES)
    usual = host.go("depth 8").last["nodes"]
    assert host.ask("setoption name Reverse_Futility_Depth value 0", "ucinewgame") == []
    assert host.go("depth 8").last["nodes"] != usual


def test_a_tunable_can_be_set_by_its_former_name(host):
    for former, name in FORMER_NAMES.items():
        assert former not in RANGES and host.set(former, RANGES[name].default) == ""
    assert host.set("lmr_failed_low", 700) == ""  # a retired one
    nodes = []
    for name, value in [("late_move_reduction", 0), ("lmr_base", 3000), ("lmr_base", 0)]:
        host.ask(f"setoption name {name} value {value}", "ucinewgame")
        nodes.append(host.go("depth 8").last["nodes"])
    assert nodes[0] == nodes[2] != nodes[1]


@pytest.mark.parametrize("scale", [800, 1300])
def test_scores_are_reported_in_the_networks_own_centipawns(host, scale):
    host.set("network_scale", scale)
    unscaled = host.go("mate 1", A_ROOK_UP).last["cp"]
    host.ask("ucinewgame")
    assert host.go("depth 1", A_ROOK_UP).last["cp"] == pytest.approx(unscaled, rel=0.02)
    assert unscaled > 200


@pytest.mark.parametrize("end", ["low", "high"])
def test_tunables_work_at_the_ends_of_their_ranges(host, end):
    for name, allowed in RANGES.items():
        assert host.set(name, getattr(allowed, end)) == ""
    assert host.go("nodes 60000").last["depth"] > 3


def test_what_is_refused_is_named_and_changes_nothing(host, tmp_path):
    (tmp_path / "damaged").write_bytes(bytes(range(255, 0, -1)))
    host.set("MultiPV", 2)
    host.set("Evaluation", "material")
    for name, value, named in [
        ("Colour", "red", "Colour"),
        ("MultiPV", 0, "MultiPV"),
        ("MultiPV", "many", "many"),
        ("Ponder", "maybe", "maybe"),
        ("Evaluation", "magic", "magic"),
        ("Hash", 1 << 20, "memory"),
        ("EvalFile", tmp_path / "missing", "missing"),
        ("EvalFile", tmp_path / "damaged", "damaged"),
        ("EvalFile", tmp_path, "not a file"),
        ("EvalFile", "a\0b", "EvalFile"),
        ("BookFile", tmp_path / "damaged", "damaged"),
        ("BookFile", "a\0b", "BookFile"),
        ("SyzygyPath", tmp_path, "no Syzygy tables"),
        ("SyzygyPath", "a\0b", "SyzygyPath"),
        ("Debug Log File", tmp_path / "no" / "log", "log"),
    ]:
        message = host.set(name, value)
        assert message.startswith("info string error:") and named in message
    last = host.go("depth 1").infos[-1]
    assert (last["multipv"], last["cp"]) == (2, 0)


def test_evalfile_overrides_evaluation_and_is_read_again_once_edited(host, tmp_path):
    file = tmp_path / "my value  é.toml"
    for worth in (900, 2000):
        file.write_text(ROOK_IS_WORTH.format(worth))
        assert host.set("EvalFile", file) + host.set("Evaluation", "material") == ""
        assert host.go("depth 1", A_ROOK_UP).last["cp"] == pytest.approx(worth, rel=0.02)
    host.set("EvalFile", "<empty>")
    assert host.go("depth 1", A_ROOK_UP).last["cp"] == pytest.approx(500, rel=0.02)


def test_evalfile_takes_a_network_of_another_width(host, tmp_path):
    parts = random_parts(128)
    (tmp_path / "a.nnue").write_bytes(encode_network(network_of(parts)))
    assert host.set("EvalFile", tmp_path / "a.nnue") == ""
    assert f"Total: {reference_score(parts, chess.Board()):+} " in str(host.ask("eval"))


def test_unchanged_options_keep_the_hash_table_and_clear_hash_empties_it(host):
    first = host.go("depth 10").last["nodes"]
    for name, value in [("Hash", 16), ("Threads", 1), ("EvalFile", "<empty>"), ("SyzygyPath", "")]:
        assert host.set(name, value) == ""
    assert host.go("depth 10").last["nodes"] != first
    host.send("setoption name Clear Hash")
    assert host.go("depth 10").last["nodes"] == first


def test_memory_follows_the_hash_size(host):
    def megabytes_with(size):
        assert host.set("Hash", size) == ""
        host.go("depth 5")
        return host.memory() >> 20

    assert 512 < megabytes_with(512) < 512 + 200
    assert megabytes_with(16) < 16 + 200


def test_the_log_has_both_sides_with_times(host, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    host.set("Debug Log File", tmp_path / "log")
    host.go("depth 1")
    host.set("Debug Log File", "<empty>")
    host.go("depth 2")
    log = (tmp_path / "log").read_text()
    assert re.search(r"(?s)^earlier\n.*:\d\d\.\d{3} << go depth 1\n.*\d >> bestmove", log)
    assert "go depth 2" not in log


def test_wdl(host):
    assert "wdl" not in host.go("depth 2").last
    host.set("UCI_ShowWDL", "true")
    wins, draws, losses = host.go("depth 6", A_ROOK_UP).last["wdl"]
    assert wins > 800 and wins + draws + losses == 1000 and min(draws, losses) >= 0
    assert host.go("depth 4", "k7/8/1K6/5R2/8/8/8/8 b - - 0 1").last["wdl"] == [0, 0, 1000]


def test_the_most_threads_can_be_asked_for(host):
    assert host.set("Threads", 256) == ""
    host.go("wtime 300 btime 300")
    assert host.go("depth 9").last["depth"] == 9

import itertools
import math
import time

import chess
import pytest

from engine import Limits, Signals
from engine.clock import Budget, allocate_time, smallest_factor, soft_limit_factor
from engine.search.tunables import default_tunables
from engine.uci.go import read_go

OVERHEAD, TUNABLES = 10, default_tunables()


def budget(go, turn=chess.WHITE):
    return allocate_time(read_go(go).limits(turn), OVERHEAD, TUNABLES)


@pytest.mark.parametrize("turn", chess.COLORS)
@pytest.mark.parametrize(
    "go", ["wtime 0 btime -2 winc 20 binc 20", "movetime 0", "movestogo -5", "movetime"]
)
def test_no_time_means_at_once(go, turn):
    assert budget(go, turn) == (0, 0)


def test_no_move_takes_more_than_is_on_the_clock():
    cases = itertools.product(
        [11, 50, 300, 10**4, 10**8], [0, 10, 2000, -5], [None, -5, 0, 1, 2, 40]
    )
    for clock, increment, moves in cases:
        soft, hard = allocate_time(
            Limits(clock_ms=clock, increment_ms=increment, moves_to_go=moves), OVERHEAD, TUNABLES
        )
        assert 0 < soft < hard < (clock - OVERHEAD) / 1000


def test_the_first_limit_counts():
    assert budget("movetime 50.000000") == (0.04, 0.04)
    assert budget("wtime 600000 btime 600000 movetime 50").hard == 0.04
    assert budget("wtime 100 movetime 5000").hard < 0.1
    assert 0 < budget("btime 600000").hard < 1.5
    assert (
        budget("depth 5") == budget("infinite wtime 1") == budget("") == Budget(math.inf, math.inf)
    )


@pytest.mark.parametrize(
    ("start", "increment", "period"), [(60_000, 0, None), (1000, 10, None), (5000, 0, 40)]
)
def test_a_long_game_at_twice_the_soft_limit_keeps_the_clock(start, increment, period):
    clock = start
    for move in range(200):
        to_go = period and period - move % period
        limits = Limits(clock_ms=clock, increment_ms=increment, moves_to_go=to_go)
        clock -= 2000 * allocate_time(limits, OVERHEAD, TUNABLES).soft + 2
        assert clock > 0, move
        clock += increment + (start if to_go == 1 else 0)


def test_the_smallest_factor_is_that_of_a_move_beyond_all_doubt():
    rising = range(0, 8000, 1000)
    assert soft_limit_factor([1] * 8, rising, 1, TUNABLES) == pytest.approx(
        smallest_factor(TUNABLES)
    )


def test_doubt_earns_time():
    settled = soft_limit_factor([1] * 8, [20] * 8, node_share=0.9, tunables=TUNABLES)
    assert settled < 1
    assert soft_limit_factor([1] * 7 + [2], [20] * 8, 0.9, TUNABLES) > settled
    assert soft_limit_factor([1] * 8, [20] * 7 + [-30], 0.9, TUNABLES) > settled
    assert soft_limit_factor([1] * 8, [20] * 8, 0.3, TUNABLES) > settled


def test_pondering_is_free_and_the_clock_starts_at_the_hit():
    signals, limits = Signals(), Limits(ponder=True)
    signals.started = time.perf_counter() - 1000
    assert signals.time_left(limits, Budget(100, 500)) == math.inf
    signals.ponderhit()
    assert 400 < signals.time_left(limits, Budget(100, 500)) <= 500
    assert signals.time_left(Limits(), Budget(100, 500)) < 0

import random

import chess
import pytest

from core.convert import position_of
from core.jit.records import size_of
from core.moves import NO_MOVE
from engine import Limits
from engine.hash_memory import HashMemory
from engine.search.scores import EXACT, LOWER_BOUND, UPPER_BOUND, mate_at
from engine.search.transposition import (
    NO_ENTRY,
    SLOTS,
    Bucket,
    TranspositionTable,
    bucket_for,
    entry_depth,
    entry_move,
    entry_raw_eval,
    entry_score,
    new_entry,
    probe,
    store,
)
from tests.games import KIWIPETE
from tests.host import check_line

KEY = 0x1234_5678_9ABC_DEF0  # keys that differ only in their low bits share a bucket


@pytest.fixture
def table(kernel):
    memory, table = HashMemory(1), TranspositionTable()
    memory.lend_to(table)
    yield table


def entry_of_depth(depth):
    return new_entry(0x0123, -50, 20, depth, LOWER_BOUND, 0)


def test_a_bucket_is_one_cache_line():
    assert size_of(Bucket) == 64


def test_a_mate_keeps_its_distance_when_found_at_another_ply(table):
    store(table, KEY, new_entry(0x7FFF, mate_at(9), -300, 5, EXACT, ply=4))
    entry = probe(table, KEY)
    assert (entry_move(entry), entry_raw_eval(entry), entry_depth(entry)) == (0x7FFF, -300, 5)
    assert entry_score(entry, ply=2) == mate_at(7)
    assert probe(table, KEY + 1) == NO_ENTRY


def test_the_shallowest_entry_makes_room_unless_a_deeper_one_is_stale(table):
    for slot in range(SLOTS):
        store(table, KEY + slot, entry_of_depth(10 + slot))
    table.age = 5
    for newcomer in (10, 11):
        store(table, KEY + newcomer, entry_of_depth(1))
    kept = [offset for offset in range(12) if probe(table, KEY + offset)]
    assert kept == [2, 3, 4, 10, 11]


def test_an_entry_takes_an_empty_slot_and_then_that_of_the_shallowest(table):
    for slot, depth in enumerate([9, 0, 7, 8, 6]):
        store(table, KEY + slot, entry_of_depth(depth))
    assert all(probe(table, KEY + slot) for slot in range(SLOTS))
    store(table, KEY + SLOTS, entry_of_depth(1))
    assert [offset for offset in range(SLOTS + 1) if not probe(table, KEY + offset)] == [1]


@pytest.mark.parametrize(("age", "depth", "kept"), [(0, 2, 12), (0, 11, 11), (1, 2, 2)])
def test_a_bound_replaces_its_positions_entry_unless_that_is_fresh_and_much_deeper(
    table, age, depth, kept
):
    store(table, KEY, entry_of_depth(12))
    table.age = age
    store(table, KEY, entry_of_depth(depth))
    assert entry_depth(probe(table, KEY)) == kept


def test_a_fail_low_keeps_the_move_of_the_entry_that_it_replaces(table):
    store(table, KEY, entry_of_depth(3))
    store(table, KEY, new_entry(NO_MOVE, -90, 20, 4, UPPER_BOUND, 0))
    entry = probe(table, KEY)
    assert (entry_move(entry), entry_score(entry, 0)) == (0x0123, -90)


def test_a_torn_entry_is_a_miss(table):
    store(table, KEY, entry_of_depth(3))
    bucket_for(table, KEY).entries[0] = entry_of_depth(9)  # as if its check word were yet to come
    assert probe(table, KEY) == NO_ENTRY


def test_rubbish_that_passes_the_check_never_yields_an_illegal_move(engine):
    board, chance = chess.Board(KIWIPETE), random.Random(1)
    table = engine.ready_workers()[0].tt
    for _ in range(20):
        for move in [None, *board.legal_moves]:
            after = board.copy()
            if move:
                after.push(move)
            rubbish = new_entry(chance.getrandbits(16), chance.randint(-900, 900), 0, 60, EXACT, 0)
            store(table, position_of(after).key, rubbish)
        check_line(board, engine.search(board, Limits(depth=7)).lines[0].moves)


def test_the_old_tables_memory_counts_as_free(monkeypatch):
    memory = HashMemory(8)
    monkeypatch.setattr("engine.hash_memory.available_memory", lambda: 1 << 20)
    memory.resize(9)
    with pytest.raises(ValueError, match="11 MB"):
        memory.resize(11)

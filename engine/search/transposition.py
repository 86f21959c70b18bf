"""The transposition table (TT): what earlier searches found out about a position, by its key.

Threads share it by lockless hashing. An entry is one 64-bit word, and its check word mixes the key
with the entry. If two threads' writes interleave, the two no longer agree and it is a miss.
"""

from typing import Annotated

from core.jit.functions import exported, inline, tabulated
from core.jit.intrinsics import multiply_high, prefetch
from core.jit.records import SHARED, Array, Pointer, Record, UInt32
from core.make_move import likely_key_after
from core.moves import NO_MOVE, Move
from core.position import FIFTY_MOVES, Position, is_zeroing
from core.zobrist import Key, random_key
from engine.search.scores import EXACT, Score, is_loss, is_win

# From the lowest bit up: move (16 bits), score (16), raw evaluation (16), depth (7), whether it
# has been a PV node (1), bound (2) and age (5).
Entry = int

NO_ENTRY = 0
SLOTS = 5
AGES = 32
SCORE_OFFSET = 1 << 15
DEEPEST = 127
TT_PV = 1 << 55
BUCKETS_SAMPLED = 200
PLIES_THAT_SHARE_A_KEY = 8  # and twice as many at first


class Bucket(Record):
    """A bucket is one cache line of 64 bytes, which the processor fetches at once."""

    entries: Annotated[Array[Entry], SLOTS, SHARED]
    checks: Annotated[Array[UInt32], SLOTS, SHARED]


class TranspositionTable(Record):
    buckets: Pointer[Bucket]
    bucket_count: int
    age: int  # of the present search
    salt: Key  # keeps apart the entries of searches that must not trust each other


@inline
def entry_move(entry: Entry) -> Move:
    """Return the TT move. It may be illegal here, as two positions can share a check word."""
    return entry & 0xFFFF


@inline
def entry_score(entry: Entry, ply: int) -> Score:
    return shift_decisive((entry >> 16 & 0xFFFF) - SCORE_OFFSET, -ply)


@inline
def entry_raw_eval(entry: Entry) -> Score:
    return (entry >> 32 & 0xFFFF) - SCORE_OFFSET


@inline
def entry_depth(entry: Entry) -> int:
    return entry >> 48 & DEEPEST


@inline
def entry_tt_pv(entry: Entry) -> bool:
    return entry & TT_PV != 0


@inline
def entry_bound(entry: Entry) -> int:
    return entry >> 56 & 3


@inline
def searches_ago(table: TranspositionTable, entry: Entry) -> int:
    return (table.age - (entry >> 58)) % AGES


@inline
def shift_decisive(score: Score, plies: int) -> Score:
    """Adjust a win or loss: the search counts plies from the root, and an entry from itself."""
    if is_win(score):
        return score + plies
    return score - plies if is_loss(score) else score


@inline
def new_entry(move: Move, score: Score, raw_eval: Score, depth: int, bound: int, ply: int) -> Entry:
    scores = shift_decisive(score, ply) + SCORE_OFFSET | (raw_eval + SCORE_OFFSET) << 16
    return move | scores << 16 | min(depth, DEEPEST) << 48 | bound << 56


@tabulated(FIFTY_MOVES + 1)
def fifty_move_key(halfmove_clock: int) -> Key:
    return random_key(f"halfmove clock {max(halfmove_clock // PLIES_THAT_SHARE_A_KEY, 1)}")


@inline
def tt_key_of(key: Key, halfmove_clock: int) -> Key:
    """Mix the fifty-move counter, roughly, into a position's key.

    A lead fades as the counter runs. If shuffling found the entries from before it, the search
    would never see that a fortress holds.
    """
    return key ^ fifty_move_key(min(halfmove_clock, FIFTY_MOVES))


@inline
def bucket_for(table: TranspositionTable, key: Key) -> Bucket:
    return table.buckets[multiply_high(key, table.bucket_count)]


@inline
def check_word(table: TranspositionTable, key: Key, entry: Entry) -> int:
    return (key ^ table.salt ^ entry ^ entry >> 32) & 0xFFFF_FFFF


@inline
def prefetch_entry(table: TranspositionTable, key: Key) -> None:
    prefetch(bucket_for(table, key))


@inline
def prefetch_child(table: TranspositionTable, pos: Position, move: Move) -> None:
    """Prefetch the entry of the position that a move leads to, so that its probe need not wait."""
    clock = 0 if is_zeroing(pos, move) else pos.halfmove_clock + 1
    prefetch_entry(table, tt_key_of(likely_key_after(pos, move), clock))


@exported
def probe(table: TranspositionTable, key: Key) -> Entry:
    """Return the position's entry, or NO_ENTRY."""
    bucket = bucket_for(table, key)
    found = NO_ENTRY
    for slot in range(SLOTS):
        entry = bucket.entries[slot]
        if bucket.checks[slot] == check_word(table, key, entry):
            found = entry
    return found


@exported
def store(table: TranspositionTable, key: Key, entry: Entry) -> None:
    """Store the entry by a depth-preferred replacement scheme with ageing.

    It takes the position's own slot, or else an empty one, or else that of the shallowest entry,
    where each search that has begun since counts as four plies less.
    """
    bucket = bucket_for(table, key)
    victim, least_worth = 0, 1 << 16
    for slot in range(SLOTS):
        old = bucket.entries[slot]
        if bucket.checks[slot] == check_word(table, key, old):
            if is_worth_more(table, old, entry):
                return
            if entry_move(entry) == NO_MOVE:
                entry |= entry_move(old)
            entry |= old & TT_PV
            victim = slot
            break
        worth = -(1 << 16) if old == NO_ENTRY else entry_depth(old) - 4 * searches_ago(table, old)
        if worth < least_worth:
            victim, least_worth = slot, worth
    entry |= table.age << 58
    bucket.entries[victim] = entry
    bucket.checks[victim] = check_word(table, key, entry)


@inline
def is_worth_more(table: TranspositionTable, old: Entry, new: Entry) -> bool:
    """A bound does not replace a much deeper result of the present search for its position."""
    is_much_deeper = entry_depth(old) >= entry_depth(new) + 4
    return is_much_deeper and entry_bound(new) != EXACT and searches_ago(table, old) == 0


@exported
def hashfull(table: TranspositionTable) -> int:
    """Return the thousandths of the table that the present search has written, from a sample."""
    used = 0
    for index in range(BUCKETS_SAMPLED):
        for slot in range(SLOTS):
            entry = table.buckets[index].entries[slot]
            used += entry != NO_ENTRY and searches_ago(table, entry) == 0
    return used * 1000 // (BUCKETS_SAMPLED * SLOTS)

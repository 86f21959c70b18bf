import sys

import numpy as np
import psutil
import pytest

from lab.data.position_file import HEADER_SIZE, POSITION, map_positions
from lab.training import examples
from lab.training.examples import Examples, even_sample, split


def numbered(start, count):
    positions = np.zeros(count, POSITION)
    positions["score"], positions["result"] = np.arange(start, start + count), 3
    return positions


def epoch_of(training, epoch, size, first=0):
    return [
        it for buffer in training.shuffled(1, epoch, size, first) for it in buffer.batches(size)
    ]


@pytest.fixture
def small_buffers(monkeypatch):
    monkeypatch.setattr(examples, "BLOCK", 16)
    monkeypatch.setattr(examples, "SHUFFLE_BUFFER", 1000)


def test_a_batch_mixes_all_files_and_an_epoch_has_each_position_once(small_buffers):
    training, held_out = split([numbered(0, 1000), numbered(1000, 3000)], 0.1, [100, 100], 0)
    batches = [it.positions["score"] for it in epoch_of(training, 0, 250)]
    assert list(map(len, batches)) == [250] * 14 + [100]
    assert all(batch.min() < 900 and batch.max() > 3000 for batch in batches)
    assert sorted(np.concatenate(batches)) == [*range(900), *range(1000, 3700)]
    assert list(held_out.in_order().positions["score"]) == [*range(900, 1000), *range(3700, 4000)]
    assert list(epoch_of(training, 1, 250)[0].positions["score"]) != list(batches[0])


@pytest.mark.parametrize("first", [1, 4, 9, 14])
def test_an_epoch_goes_on_from_any_batch(small_buffers, first):
    training = Examples([numbered(0, 3600)], [100], 0)
    whole, rest = (
        [it.positions.tobytes() for it in epoch_of(training, 0, 250, n)] for n in (0, first)
    )
    assert rest == whole[first:]


def test_shuffled_positions_keep_their_own_targets(small_buffers):
    training = Examples([numbered(0, 400), numbered(400, 1500)], [100, 300], result_weight=0)
    for positions, targets in epoch_of(training, 0, 70):
        odds = np.exp(positions["score"] / np.where(positions["score"] < 400, 100, 300))
        assert targets == pytest.approx(odds / (1 + odds))


def test_targets_are_the_movers_and_each_file_has_its_own_scale():
    first, second = numbered(100, 1), numbered(100, 1)
    second["ply"], second["result"] = 1, 2
    targets = Examples([first, second], [100, 200], result_weight=0.25).in_order().targets
    for_white = [1 / (1 + np.exp(-1)), 0.25 + 0.75 / (1 + np.exp(-0.5))]
    assert targets == pytest.approx([for_white[0], 1 - for_white[1]])


@pytest.mark.parametrize("count", [1, 7, 1000, 40_000])
def test_an_even_sample_is_a_plain_stride(count):
    positions = numbered(0, 32_000)
    assert np.array_equal(even_sample(positions, count), positions[:: 32_000 // count + 1])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems count mapped pages otherwise")
def test_a_file_that_has_been_read_takes_no_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "SHUFFLE_BUFFER", 2**16)
    size, file = 2**26, tmp_path / "large.bin"
    file.write_bytes(bytes(HEADER_SIZE + size))
    positions = map_positions(file)
    assert (
        sum(len(it.targets) for it in epoch_of(Examples([positions], [100], 0), 0, 4096)) == 2**21
    )
    (mapping,) = (it for it in psutil.Process().memory_maps() if it.path == str(file))
    assert mapping.rss < size / 4

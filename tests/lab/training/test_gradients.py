"""The compiled passes against plain numpy."""

import numpy as np
import pytest
from scipy.special import expit

from lab.training.compiled.passes import adam_step
from lab.training.compiled.tiles import TILE
from lab.training.examples import Batch
from lab.training.learner import Learner, floats_in, tiles_in
from lab.training.weights import aligned_zeros, first_weights, parts_of, quantised
from tests.games import random_boards
from tests.lab.data.samples import packed
from tests.networks import BUCKETS, inputs, network_of, output_sum, random_parts

WIDTH = 128
BOARDS = random_boards(2, every=14) + random_boards(1, every=25, chess960=True)
TARGETS = np.linspace(0, 1, len(BOARDS), dtype=np.float32)


def plain_parts(weights):
    shapes = (768, WIDTH), (WIDTH,), (BUCKETS, 2, WIDTH), (BUCKETS,)
    parts = parts_of(weights)._asdict().items()
    return {
        name: it.astype(float).reshape(shape)
        for (name, it), shape in zip(parts, shapes, strict=True)
    }


def plain_loss(parts):
    return np.sum((expit([output_sum(parts, board, 1) for board in BOARDS]) - TARGETS) ** 2)


@pytest.fixture(scope="module")
def weights():
    parts = random_parts(WIDTH)
    parts["output"] //= 16
    return first_weights(WIDTH, 1, network_of(parts)) * np.float32(1.003)  # off the clips' edges


def test_the_forward_pass_is_that_of_plain_numpy(weights):
    parts = plain_parts(weights)
    expected = [output_sum(parts, board, 1) for board in BOARDS] * 80  # more than one chunk
    assert Learner(weights).logits(np.tile(packed(BOARDS), 80)) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", ["hidden", "hidden_bias", "output", "output_bias"])
def test_the_gradient_is_the_numerical_one(weights, name):
    positions, learner, parts = packed(BOARDS), Learner(weights), plain_parts(weights)
    assert learner.learn(Batch(positions, TARGETS)) == pytest.approx(plain_loss(parts), rel=1e-5)
    gradient, start = plain_parts(learner.gradient)[name], parts[name]
    for seed in range(3):
        step = np.random.default_rng(seed).normal(0, 1e-7, start.shape)
        above, below = (plain_loss(parts | {name: start + way * step}) for way in (1, -1))
        assert np.sum(gradient * step) == pytest.approx((above - below) / 2, rel=1e-3)
    if name == "hidden":
        used = {it for board in BOARDS for side in (True, False) for it in inputs(board, side)}
        assert set(np.flatnonzero(gradient.any(axis=1))) == used


def test_a_step_is_that_of_adamw():
    packed([])  # loads the kernel
    chance, arrays = np.random.default_rng(1), [aligned_zeros(3 * TILE) for _ in range(4)]
    for array in arrays:
        array[:] = chance.normal(0, 1, len(array))
    arrays[3] **= 2
    weights, gradient, means, squares = (array.copy() for array in arrays)
    numbers = np.array([0.1, 0.98, 0.9, 0.99, 1e-4, 1.5], np.float32)
    adam_step(*map(tiles_in, arrays), floats_in(numbers), 0, 3)
    means, squares = 0.9 * means + 0.1 * gradient, 0.99 * squares + 0.01 * gradient**2
    weights = np.clip(0.98 * weights - 0.1 * means / (np.sqrt(squares) + 1e-4), -1.5, 1.5)
    assert np.allclose(arrays, [weights, 0 * gradient, means, squares], atol=1e-5)


def test_a_network_goes_through_training_weights_unchanged_and_can_be_widened():
    network, positions = network_of(random_parts(64)), packed(BOARDS)
    same, wider = (first_weights(width, 1, network) for width in (64, 192))
    assert quantised(same) == network
    assert Learner(wider).logits(positions) == pytest.approx(Learner(same).logits(positions))

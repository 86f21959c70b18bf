"""The compiled passes against plain numpy."""

import ctypes

import numpy as np
import pytest
from scipy.special import expit

from eval.network.shape import MAX_KING_BUCKETS
from lab.arrays import pointer_into
from lab.training.compiled.adam import adam_step
from lab.training.compiled.passes import backward_pass
from lab.training.compiled.tiles import TILE, Tile
from lab.training.kernel import TRAINING_KERNEL
from lab.training.king_buckets import layout_of, parent_buckets
from lab.training.learner import Learner, SortedBatch, new_gradient
from lab.training.neuron_order import order_for
from lab.training.state import State
from lab.training.weights import Shape, first_weights, quantised, shape_of
from tests.games import random_boards
from tests.lab.data.samples import packed
from tests.networks import inputs, network_of, parts_in, random_parts, reference_logit

WIDTH = 128
BOARDS = random_boards(2, every=14) + random_boards(1, every=25, chess960=True)
STORED_ONE = {"hidden": 255, "hidden_bias": 255, "output": 64, "output_bias": 255 * 64}


@pytest.fixture(scope="module", autouse=True)
def loaded():
    TRAINING_KERNEL.load()


def state_from(network, shape=None):
    shape = shape or shape_of(network)
    return State(shape, first_weights(shape, 1, network))


def logits_of(state, positions):
    with Learner(state, threads=2) as learner:
        return learner.logits(positions)


def plain_parts(network):
    parts = parts_in(network)
    return parts | {name: parts[name] / one for name, one in STORED_ONE.items()}


def plain_points(parts):
    return expit([reference_logit(parts, board) for board in BOARDS])


def plain_loss(parts, targets):
    return np.sum((plain_points(parts) - targets) ** 2)


@pytest.fixture(scope="module", params=[(1, 1), (5, 1), (1, 3), (5, 3)])
def network(request):
    king_buckets, heads = request.param
    parts = random_parts(WIDTH, king_layout=layout_of(king_buckets), heads=heads)
    parts["hidden"] &= ~3
    parts["hidden_bias"] = parts["hidden_bias"] & ~3 | 2  # no sum is on a clip, which has no slope
    parts["hidden_bias"][:TILE] -= 400  # so that all of a tile is off at times
    parts["output"][0] //= 16
    parts["output"][1:] //= 4
    return network_of(parts)


def test_the_forward_pass_is_that_of_plain_numpy(network):
    parts = plain_parts(network)
    expected = [reference_logit(parts, board) for board in BOARDS] * 250  # more than one batch
    logits = logits_of(state_from(network), np.tile(packed(BOARDS), 250))
    assert logits == pytest.approx(expected, abs=1e-4)


def loss_and_gradient(network, targets):
    state = state_from(network)
    shape, gradient, work = state.shape, state.shape.blank(), new_gradient(state.shape)
    batch = SortedBatch(shape, np.tile(packed(BOARDS), len(targets)))
    with Learner(state) as learner:
        loss, gradient[-TILE:] = learner.find_deltas(batch, targets.ravel())
        for tile in range(shape.tiles):
            work.rows = pointer_into(gradient[tile * TILE * shape.rows :], Tile)
            backward_pass(learner.model, batch.inputs, learner.activations, tile, work)
    return loss, shape.parts_of(gradient)


@pytest.mark.parametrize("repeats", [1, 40])  # the second has more than one run
@pytest.mark.parametrize("name", STORED_ONE)
def test_the_gradient_is_the_numerical_one(network, name, repeats):
    parts, errors = (
        plain_parts(network),
        np.random.default_rng(1).normal(0, 0.2, (repeats, len(BOARDS))),
    )
    targets = (plain_points(parts) + errors).astype(np.float32)
    loss, gradients = loss_and_gradient(network, targets)
    assert loss == pytest.approx(plain_loss(parts, targets), rel=1e-5)
    hidden = gradients.own if network.king_buckets > 1 else gradients.shared
    gradient = (gradients._asdict() | {"hidden": hidden})[name].reshape(parts[name].shape)
    for seed in range(2):
        step = np.random.default_rng(seed).normal(0, 1e-7, gradient.shape)
        above, below = (
            plain_loss(parts | {name: parts[name] + way * step}, targets) for way in (1, -1)
        )
        allowed = 1e-7 * float(np.linalg.norm(gradient)) * (0.02 if name == "hidden" else 0.001)
        assert np.sum(gradient * step) == pytest.approx((above - below) / 2, abs=allowed)
    if name == "hidden":
        layout = network.king_layout
        used = {
            it for board in BOARDS for side in (True, False) for it in inputs(board, side, layout)
        }
        assert set(np.flatnonzero(gradient.any(axis=1))) == used
        assert np.allclose(
            hidden.reshape(-1, *gradients.shared.shape).sum(0), gradients.shared, atol=1e-5
        )


def test_a_step_is_that_of_adamw():
    state, chance = State(Shape(64), Shape(64).blank()), np.random.default_rng(1)
    gradient = chance.normal(0, 1, 3 * TILE).astype(np.float32)
    arrays = [it[TILE : 4 * TILE] for it in (state.weights, state.means, state.squares)]
    for array in arrays:
        array[:] = chance.normal(0, 1, len(array))
    arrays[2] **= 2
    means, squares = 0.9 * arrays[1] + 0.1 * gradient, 0.99 * arrays[2] + 0.01 * gradient**2
    weights = np.clip(0.98 * arrays[0] - 0.1 * means / (np.sqrt(squares) + 1e-4), -1.5, 1.5)
    settings = pointer_into(np.array([0.1, 0.98, 0.9, 0.99, 1e-4, 1.5], np.float32), ctypes.c_float)
    with Learner(state) as learner:
        adam_step(learner.model, 1, pointer_into(gradient, Tile), settings, 0, 3)
    assert np.allclose(arrays, [weights, means, squares], atol=1e-5) and not gradient.any()


def test_a_network_goes_through_training_weights_unchanged_and_can_grow(network):
    same, larger = state_from(network), state_from(network, Shape(192, layout_of(9), heads=3))
    assert quantised(same.shape, same.weights) == network
    assert logits_of(larger, packed(BOARDS)) == pytest.approx(logits_of(same, packed(BOARDS)))


def test_reordering_moves_all_that_belongs_to_a_neuron(network):
    state = state_from(network)
    state.means[:], state.squares[:] = 2 * state.weights, 3 * state.weights
    before = state.weights.copy()
    with Learner(state) as learner:
        logits = learner.logits(packed(BOARDS))
        learner.reorder_neurons(packed(BOARDS))
        assert learner.logits(packed(BOARDS)) == pytest.approx(logits, abs=1e-5)
    assert not np.array_equal(state.weights, before)
    assert np.array_equal([state.means, state.squares], [2 * state.weights, 3 * state.weights])


def test_neurons_that_are_on_together_come_to_share_a_tile():
    chance = np.random.default_rng(1)
    family = chance.permutation(WIDTH) // TILE
    is_on = (chance.integers(0, 4, (500, 1)) == family) & (chance.random((500, WIDTH)) < 0.3)
    order = order_for(is_on)
    assert sorted(order) == [*range(WIDTH)]
    assert all(len(set(tile)) == 1 for tile in family[order].reshape(-1, TILE))


def test_each_layout_uses_all_its_buckets_and_refines_the_one_before():
    for count in range(2, MAX_KING_BUCKETS + 1):
        assert set(layout_of(count)) == set(range(count))
        assert parent_buckets(layout_of(count), layout_of(count - 1))[:-1] == [*range(count - 1)]
        assert parent_buckets(layout_of(count - 1), layout_of(count)) is None

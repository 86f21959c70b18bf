"""The forward and the backward pass.

A pass takes one tile of neurons through the whole batch before it starts on the next, so that the
tile's weights stay in the processor's cache. Threads take different tiles, and share nothing.

Nearly all the time goes to adding one row for each piece. Both passes do that in 16-bit whole
numbers, which have half the size of floats. The forward pass adds the very weights that the engine
will have, so training makes up for their rounding.
"""

from typing import Annotated

from core.jit.functions import exported, inline
from core.jit.records import Array, Pointer, Record
from core.jit.vectors import Shorts, clip
from eval.network.shape import HEADS, INPUTS, QA
from lab.training.compiled.adam import adam_step
from lab.training.compiled.inputs import BatchInputs
from lab.training.compiled.model import (
    BIAS_ROW,
    OUTPUT_ROWS,
    ROWS_IN_HEAD,
    TiledModel,
    first_own_row,
    first_quantised,
    first_row,
    quantise_tile,
    rows_in_tile,
)
from lab.training.compiled.tiles import (
    Float32,
    Tile,
    as_floats,
    filled,
    has_positive,
    if_less,
    larger,
    magnitude,
    prefetch_at,
    rounded,
    saturating_sum,
    spread,
    store_total,
)

RUN = 2048  # perspectives whose gradients are added in whole numbers, before they become floats
FORWARD_RUN = 64  # so few that their accumulators are still in the nearest cache
PREFETCH_DISTANCE = 48  # a batch's accumulators are too many for any cache


class Activations(Record):
    """This holds the activations and their gradients, by perspective as sorted."""

    sums: Pointer[Shorts]  # the accumulators, tile after tile
    partial_outputs: Pointer[Float32]  # by tile and head, with neurons that run up to QA
    deltas: Pointer[Float32]  # the loss's gradient by each head's output, in steps of `delta_unit`
    delta_unit: Pointer[Float32]


class TileGradient(Record):
    """Each thread gathers the gradient of one tile at a time in this."""

    whole: Annotated[Array[Shorts], INPUTS]  # of the run that is under way
    output_weights: Annotated[Array[Tile], HEADS * ROWS_IN_HEAD]  # relative to a neuron's largest
    rows: Pointer[Tile]  # laid out as a tile's weights are


@exported
def forward_pass(
    model: TiledModel, batch: BatchInputs, activations: Activations, tile: int
) -> None:
    """Work out a tile's accumulators, and its share in each head's output."""
    inputs, perspectives, hidden = batch.inputs, batch.perspectives, model.quantised
    all_sums, offset, at = activations.sums, tile * batch.count, 0
    bias = rounded(model.weights[first_row(model, tile) + BIAS_ROW] * filled(QA))
    for bucket in range(model.king_buckets):
        rows, bucket_end = first_quantised(model, tile, bucket), batch.bucket_starts[bucket + 1]
        for start in range(batch.bucket_starts[bucket], bucket_end, FORWARD_RUN):
            end = min(start + FORWARD_RUN, bucket_end)
            for place in range(start, end):
                first, at, sums = at, at + perspectives[place].piece_count, bias
                for index in range(first, at):
                    sums = sums + hidden[rows + inputs[index]]
                all_sums[offset + place] = sums
            output_layer(model, batch, activations, tile, start, end)


@inline
def output_layer(
    model: TiledModel, batch: BatchInputs, activations: Activations, tile: int, start: int, end: int
) -> None:
    """In a loop of its own, the processor can overlap these slow totals."""
    weights, perspectives = model.weights, batch.perspectives
    sums, partial_outputs, count = activations.sums, activations.partial_outputs, batch.count
    rows, first = first_row(model, tile) + OUTPUT_ROWS, tile * model.heads * count
    has_gates = model.heads > 1
    for place in range(start, end):
        active = as_floats(clip(sums[tile * count + place], QA))
        row, target = rows + perspectives[place].output_row, first + place
        store_total(partial_outputs, target, active * active * weights[row])
        if has_gates:
            for gate in range(1, HEADS):  # a constant count, so that it is unrolled
                output = weights[row + gate * ROWS_IN_HEAD]
                store_total(partial_outputs, target + gate * count, active * output)


@exported
def backward_pass(
    model: TiledModel,
    batch: BatchInputs,
    activations: Activations,
    tile: int,
    gradient: TileGradient,
) -> None:
    """Fill a blank gradient for one tile, from the deltas and what the forward pass has left."""
    delta_unit, own_rows, at = spread(activations.delta_unit, 0), first_own_row(model.heads), 0
    hidden_unit = filled(2) * delta_unit * scale_output_weights(model, tile, gradient)
    for bucket in range(model.king_buckets):
        end = batch.bucket_starts[bucket + 1]
        for start in range(batch.bucket_starts[bucket], end, RUN):
            run_end = min(start + RUN, end)
            at = backward_run(model, batch, activations, tile, gradient, start, run_end, at)
            for row in range(INPUTS):
                change = as_floats(gradient.whole[row]) * hidden_unit
                gradient.whole[row] = rounded(filled(0))
                add_to(gradient.rows, row, change)
                if model.king_buckets > 1:
                    add_to(gradient.rows, own_rows + bucket * INPUTS + row, change)
    gradient.rows[BIAS_ROW] = gradient.rows[BIAS_ROW] * hidden_unit
    for row in range(OUTPUT_ROWS, own_rows):
        gradient.rows[row] = gradient.rows[row] * delta_unit / filled(QA * QA)


@inline
def scale_output_weights(model: TiledModel, tile: int, gradient: TileGradient) -> Tile:
    """Return each neuron's largest output weight. Even a faint one gets all of the 16 bits."""
    first, rows = first_row(model, tile) + OUTPUT_ROWS, model.heads * ROWS_IN_HEAD
    largest = filled(1) / filled(1_000_000)
    for row in range(rows):
        largest = larger(largest, magnitude(model.weights[first + row]))
    for row in range(rows):
        gradient.output_weights[row] = model.weights[first + row] / largest / filled(QA)
    return largest


@inline
def backward_run(
    model: TiledModel,
    batch: BatchInputs,
    activations: Activations,
    tile: int,
    gradient: TileGradient,
    start: int,
    end: int,
    at: int,
) -> int:
    """Add up the gradient of a run whose inputs begin at `at`, and return where they end."""
    inputs, whole, zero, one = batch.inputs, gradient.whole, filled(0), filled(QA)
    bias_gradient = zero
    for place in range(start, end):
        perspective, sums = batch.perspectives[place], activations.sums[tile * batch.count + place]
        prefetch_at(activations.sums, tile * batch.count + place + PREFETCH_DISTANCE)
        first, at = at, at + perspective.piece_count
        if not has_positive(sums):
            continue  # both activations are flat below 0
        active = as_floats(clip(sums, QA))
        weighted = spread(activations.deltas, place) * active
        add_to(gradient.rows, OUTPUT_ROWS + perspective.output_row, weighted * active)
        change = weighted * gradient.output_weights[perspective.output_row]
        for gate in range(1, model.heads):
            row = gate * ROWS_IN_HEAD + perspective.output_row
            # A factor of 1 takes the place of SCReLU's second factor, to keep the units alike.
            delta = spread(activations.deltas, gate * batch.count + place) * one
            add_to(gradient.rows, OUTPUT_ROWS + row, delta * active)
            # CReLU's slope is 1, where SCReLU's is twice the neuron, and `hidden_unit` has that 2.
            change = change + delta / filled(2) * gradient.output_weights[row]
        change = if_less(zero, active, if_less(active, one, change, zero), zero)  # flat if clipped
        bias_gradient, whole_change = bias_gradient + change, rounded(change)
        for index in range(first, at):
            whole[inputs[index]] = saturating_sum(whole[inputs[index]], whole_change)
    add_to(gradient.rows, BIAS_ROW, bias_gradient)
    return at


@exported
def learn_tile(
    model: TiledModel,
    batch: BatchInputs,
    activations: Activations,
    gradient: TileGradient,
    shared_settings: Pointer[Float32],
    own_settings: Pointer[Float32],
    tile: int,
) -> None:
    """Take a tile's backward pass and Adam step together, while its gradient is in the cache."""
    first, own_rows = first_row(model, tile), first_own_row(model.heads)
    rows = rows_in_tile(model.king_buckets, model.heads)
    backward_pass(model, batch, activations, tile, gradient)
    adam_step(model, first, gradient.rows, shared_settings, 0, own_rows)
    adam_step(model, first, gradient.rows, own_settings, own_rows, rows)
    quantise_tile(model, tile)


@inline
def add_to(tiles: Pointer[Tile], row: int, tile: Tile) -> None:
    tiles[row] = tiles[row] + tile

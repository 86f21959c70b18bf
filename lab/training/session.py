"""One run of training, from its data and its checkpoint to a network and its figures."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from eval.network.file import Network
from eval.network.shape import CENTIPAWNS_PER_LOGIT
from lab.data.compiled.packing import NO_SCORE
from lab.data.sources import Source, labels_of
from lab.progress import Progress, warn
from lab.resuming import checksum
from lab.training.descent import AdamDescent, Hyperparameters, mean_loss
from lab.training.examples import SCALE_SAMPLE, even_sample, label_scale, split
from lab.training.learner import Learner
from lab.training.state import State, saved_counts
from lab.training.weights import Floats, Shape, first_weights, quantised, shape_of
from lab.tuning.targets import fit_scale

FINGERPRINT_POSITIONS = 1000
OVERFITTING = 1.1  # the last validation loss over the lowest


class Start(NamedTuple):
    """This is the network that a run began with. A run that goes on needs only its checksum."""

    checksum: str
    network: Network | None


@dataclass(frozen=True)
class Recipe:
    shape: Shape
    start: Start | None
    result_weight: float
    scale: float | None  # None to fit one for each file
    validation: float
    hyperparameters: Hyperparameters


class Baseline(NamedTuple):
    """The baseline is a network that the new one is compared with."""

    name: str
    network: Network


class TrainingSession:
    """A session goes on from the checkpoint, if there is one. The kernel must be loaded."""

    def __init__(
        self, sources: Sequence[Source], recipe: Recipe, baseline: Baseline, checkpoint: Path
    ) -> None:
        if checkpoint.exists():
            sources = _as_they_were(sources, saved_counts(checkpoint))
        self.sources, self._recipe, self._checkpoint = sources, recipe, checkpoint
        scales = [recipe.scale or label_scale(source.positions) for source in sources]
        _warn_of_unlike_scales(sources, scales)
        files = [source.positions for source in sources]
        self._training, held_out = split(files, recipe.validation, scales, recipe.result_weight)
        self._held_out = held_out.in_order()
        self.settings = _settings(recipe, scales)
        self._identity = self.settings | {"the data": _fingerprint(sources)}
        start = recipe.start.network if recipe.start else None
        weights = first_weights(recipe.shape, recipe.hyperparameters.seed, start)
        self.state = State(recipe.shape, weights)
        if checkpoint.exists():
            self.state.restore(checkpoint, self._identity)
        self._baseline_name = baseline.name
        self._baseline_loss = self._loss_at_best_scale(baseline.network)

    def learn(self, threads: int) -> float:
        """Train, and return the positions a second. On Ctrl-C, finish the step and save."""
        settings, began = self._recipe.hyperparameters, time.perf_counter()
        with Learner(self.state, threads) as learner, _ctrl_c_put_off() as interrupted:
            descent = AdamDescent(self.state, self._training, settings, learner)
            total, resumed_at = settings.epochs * len(self._training), descent.positions_learnt
            with Progress("Positions", total, resumed_at) as progress:
                for measured in descent.run(self._held_out):
                    if interrupted.is_set():
                        self._save()
                        raise KeyboardInterrupt
                    if measured:
                        self._save()
                        loss = measured.validation_loss
                        progress.note = (
                            f"validation loss {loss:.6f}, {self._against_baseline(loss)}"
                        )
                    progress.advance(descent.positions_learnt - progress.done)
        return (descent.positions_learnt - resumed_at) / (time.perf_counter() - began)

    def network(self) -> Network:
        text = (
            f"Trained on {len(self._training):,} positions labelled by {labels_of(self.sources)}."
        )
        if start := self._recipe.start:
            described = start.network.description if start.network else "an earlier nnue."
            text += f" It started from a network described as: {described}"
        return replace(quantised(self.state.shape, self.state.weights), description=text)

    def figures(self, network: Network) -> dict[str, str]:
        """Return the figures of the finished network, and warn if the run has gone wrong."""
        positions, targets = self._held_out
        with Learner(self.state) as learner:
            exact, rounded = learner.logits(positions), self._logits_by(network)
        loss, errors = mean_loss(exact, targets), CENTIPAWNS_PER_LOGIT * np.abs(rounded - exact)
        if loss > OVERFITTING * min(it.validation_loss for it in self.state.history):
            warn("the validation loss rose again; give more data or fewer --epochs")
        if loss > self._baseline_loss:
            cure = "a lower --rate" if self._recipe.start else "--start from it"
            warn(f"the network is worse than {self._baseline_name}; give more data or {cure}")
        return {
            "Training loss": f"{self.state.history[-1].training_loss:.6f}",
            "Validation loss": f"{loss:.6f}",
            "Validation loss, quantised": f"{mean_loss(rounded, targets):.6f}",
            "Error of quantising": f"{errors.mean():.1f} centipawns, at most {errors.max():.0f}",
            f"Validation loss of {self._baseline_name}": f"{self._baseline_loss:.6f}",
            "Against the baseline": self._against_baseline(loss),
        }

    def _against_baseline(self, loss: float) -> str:
        change = loss / max(self._baseline_loss, 1e-12) - 1
        return f"{abs(change):.1%} {'above' if change > 0 else 'below'} {self._baseline_name}"

    def _loss_at_best_scale(self, network: Network) -> float:
        """A baseline may have learnt at another scale, and undoing that would pass for a gain."""
        scores, targets = CENTIPAWNS_PER_LOGIT * self._logits_by(network), self._held_out.targets
        return mean_loss(scores / fit_scale(scores.astype(float), targets.astype(float)), targets)

    def _logits_by(self, network: Network) -> Floats:
        shape = shape_of(network)
        with Learner(State(shape, first_weights(shape, 0, network))) as learner:
            return learner.logits(self._held_out.positions)

    def _save(self) -> None:
        counts = [len(source.positions) for source in self.sources]
        self.state.save(self._checkpoint, self._identity, counts)


def _as_they_were(sources: Sequence[Source], counts: Sequence[int]) -> Sequence[Source]:
    """Return the sources without what datagen has added since the run began."""
    if len(counts) != len(sources):
        return sources
    pairs = list(zip(sources, counts, strict=True))
    for source, count in pairs:
        if len(source.positions) > count:
            warn(f"{source.path} has grown; this run goes on with its first {count:,} positions")
    return [replace(source, positions=source.positions[:count]) for source, count in pairs]


def _warn_of_unlike_scales(sources: Sequence[Source], scales: Sequence[float]) -> None:
    if len(set(scales)) == 1:
        return
    scored = {
        source.path: round(scale)
        for source, scale in zip(sources, scales, strict=True)
        if np.any(even_sample(source.positions, SCALE_SAMPLE)["score"] != NO_SCORE)
    }
    if len(set(scored.values())) > 1:
        listed = ", ".join(f"{scale} for {path}" for path, scale in scored.items())
        warn(f"the scales are {listed}; if one engine scored them all, give --scale")


def _settings(recipe: Recipe, scales: Sequence[float]) -> dict[str, str]:
    options = asdict(recipe.hyperparameters) | {
        "width": recipe.shape.width,
        "king_buckets": recipe.shape.king_buckets if recipe.shape.king_buckets > 1 else None,
        "gates": "set" if recipe.shape.heads > 1 else None,
        "start": recipe.start and recipe.start.checksum,
        "result_weight": recipe.result_weight,
        "scale": ", ".join(f"{it:.0f}" for it in scales),
        "validation": recipe.validation,
    }
    return {
        f"--{name.replace('_', '-')}": str(it) for name, it in options.items() if it is not None
    }


def _fingerprint(sources: Sequence[Source]) -> str:
    files = [source.positions for source in sources]
    sample = b"".join(even_sample(it, FINGERPRINT_POSITIONS).tobytes() for it in files)
    return f"{sum(map(len, files)):,} positions with {checksum(sample)}"


@contextlib.contextmanager
def _ctrl_c_put_off() -> Iterator[threading.Event]:
    """Turn Ctrl-C into an event, since in the middle of a step only some weights have moved."""
    interrupted = threading.Event()
    before = signal.signal(signal.SIGINT, lambda *_: interrupted.set())
    try:
        yield interrupted
    finally:
        signal.signal(signal.SIGINT, before)

"""The ways in which `datagen` labels positions, and what each needs and writes in its header."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.jit.kernel import Kernel
from engine.kernel import KERNEL
from engine.version import VERSION
from eval import CLASSICAL, NETWORK_NAME
from eval.choice import load_model, load_network, network_path
from lab.data.batches import Labelling
from lab.data.kernel import DATA_KERNEL
from lab.data.labelling import GAMES_IN_BATCH, play_batch
from lab.data.players import PlayerSpec
from lab.data.position_file import Header
from lab.data.pv_leaves import label_batch
from lab.match.entrants import chess960_options
from lab.resuming import option_settings, weights_checksum
from lab.teacher.file import teacher_name
from lab.teacher.kernel import TEACHER_KERNEL
from lab.teacher.labelling import GAMES_IN_TEACHER_BATCH, TeacherSpec, sample_batch
from lab.uci.client import EngineClient
from lab.uci.limits import GoLimits
from lab.uci.spec import EngineSpec
from lab.uci.trial import lacking_limit

OWN_NAME = f"Taipan {VERSION}"
DEFAULT_LIMITS = GoLimits(nodes=5000)


@dataclass(frozen=True)
class LabelMethod:
    labelling: Labelling[Any]
    header: Header
    kernels: tuple[Kernel, ...]  # that its workers load
    files: tuple[str, ...] = ()  # that they read


def by_teacher(file: Path, evaluation: str | None) -> LabelMethod:
    evaluation = evaluation or NETWORK_NAME
    name, player = teacher_name(file), load_network(evaluation)
    spec = TeacherSpec(str(file.absolute()), str(network_path(evaluation).absolute()))
    settings = {"engine": OWN_NAME, "--teacher": name, "--evaluation": weights_checksum(player)}
    return LabelMethod(
        Labelling(sample_batch, spec, GAMES_IN_TEACHER_BATCH),
        Header(name, settings),
        (TEACHER_KERNEL,),
        (spec.file, spec.player),
    )


def by_self_play(evaluation: str | None, limits: GoLimits, timeout: int) -> LabelMethod:
    evaluation, limits = evaluation or CLASSICAL, limits or DEFAULT_LIMITS
    model = load_model(evaluation)
    settings = {"engine": OWN_NAME, "limit": str(limits), "--evaluation": weights_checksum(model)}
    return LabelMethod(
        Labelling(play_batch, PlayerSpec(model, limits, timeout), GAMES_IN_BATCH),
        Header(f"{OWN_NAME} with {Path(evaluation).name} at {limits}", settings),
        (DATA_KERNEL, KERNEL),
    )


def by_engine(
    spec: EngineSpec, general: GoLimits, timeout: int, lines: int, skip: int, chess960: bool
) -> LabelMethod:
    """Have a UCI engine label its games, or with `lines` the PV leaves of so many lines."""
    if spec.limits.timed:
        raise InputError(
            "datagen searches by nodes or depth, not by time, so that it can be repeated"
        )
    limits = spec.limits.over(general) or DEFAULT_LIMITS
    with EngineClient(spec) as engine:
        name = engine.name
        options = spec.options | (chess960_options(engine, spec) if chess960 else {})
        if complaint := lacking_limit(engine, replace(spec, limits=limits)):
            raise InputError(complaint)
    labels = f"{name} at {limits}"
    settings = {"engine": name, "limit": str(limits), **option_settings(spec)}
    if spec.arguments:
        settings["arg"] = " ".join(spec.arguments)
    if lines:
        options["MultiPV"] = str(lines)
        settings |= {"--lines": str(lines), "--skip": str(skip)}
        labels += ", at the leaves of its lines"
    player_spec = PlayerSpec(replace(spec, options=options), limits, timeout, skip, chess960)
    return LabelMethod(
        Labelling(label_batch if lines else play_batch, player_spec, GAMES_IN_BATCH),
        Header(labels, settings),
        (DATA_KERNEL, KERNEL) if lines else (DATA_KERNEL,),
        tuple(spec.files.values()),
    )

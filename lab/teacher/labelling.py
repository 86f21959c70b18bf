"""The job of `datagen --teacher`: quick games, whose samples the teacher labels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from core.jit.records import memory_of, new_aligned, pointer_at
from eval.network.file import read_network
from eval.network.weights import weights_of
from lab.data.batches import GameBatch, GameSeed
from lab.data.chance import below
from lab.data.position_file import POSITION, game_mark
from lab.jobs.workspace import Workspace
from lab.teacher.compiled.sampling import Sampler, sample_game
from lab.teacher.file import architecture_of, read_teacher
from lab.teacher.kernel import TEACHER_KERNEL
from lab.teacher.starts import start_for

GAMES_IN_TEACHER_BATCH = 512  # about a second's work
WALKING_KINGS_SHARE, URGE_TO_WALK = 0.1, 50  # of the games; in centipawns


@dataclass(frozen=True)
class TeacherSpec:
    """A worker sets up its sampler from these files."""

    file: str
    player: str  # the file of the network that plays the games


class GameSampler:
    running = True

    def __init__(self, spec: TeacherSpec, workspace: Workspace) -> None:
        file, player = Path(workspace.path(spec.file)), Path(workspace.path(spec.player))
        TEACHER_KERNEL.load()
        self._sampler = sampler = new_aligned(Sampler)
        sampler.teacher, sampler.pawn = pointer_at(read_teacher(file)), architecture_of(file).pawn
        sampler.player.network = pointer_at(weights_of(read_network(player)))
        self._samples = np.frombuffer(memory_of(sampler.samples), POSITION)

    def samples_of(self, game: GameSeed) -> bytes:
        sampler, chance = self._sampler, game.chance()
        sampler.player.random_state = below(chance, 2**53)
        sampler.player.urge_to_walk = URGE_TO_WALK * (chance.random() < WALKING_KINGS_SHARE)
        sample_game(sampler, *start_for(game.opening, chance))
        samples = self._samples[: sampler.count]
        samples["game"] = game_mark(game.number)
        return samples.tobytes()

    def close(self) -> None:
        self.running = False


def sample_batch(workspace: Workspace, batch: GameBatch[TeacherSpec]) -> bytes:
    with workspace.borrow(batch.spec, lambda: GameSampler(batch.spec, workspace)) as sampler:
        return b"".join(map(sampler.samples_of, batch.games))

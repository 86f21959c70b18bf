"""The search's constants. Each line gives one its slot, its UCI option and its range for tuning."""

from dataclasses import dataclass
from typing import Annotated

from core.jit.records import Record, annotations_of


@dataclass(frozen=True)
class Range:
    default: int
    low: int
    high: int
    step: int


class Tunables(Record):
    """Margins on scores are in centipawns, and reductions in 1/1024 of a ply."""

    aspiration_window: Annotated[int, Range(14, 5, 100, 3)]

    # Whole-node pruning.
    reverse_futility_depth: Annotated[int, Range(8, 0, 16, 1)]
    reverse_futility_margin: Annotated[int, Range(85, 10, 400, 8)]
    razoring_margin: Annotated[int, Range(280, 50, 1000, 25)]
    null_move_reduction: Annotated[int, Range(4676, 1024, 6144, 256)]
    null_move_reduction_by_depth: Annotated[int, Range(320, 0, 768, 32)]
    null_move_lead_per_ply: Annotated[int, Range(190, 50, 500, 20)]
    null_move_verification_depth: Annotated[int, Range(12, 4, 100, 1)]
    probcut_margin: Annotated[int, Range(190, 50, 600, 20)]
    hindsight_margin: Annotated[int, Range(110, 0, 500, 15)]

    # Move pruning.
    late_move_pruning_count: Annotated[int, Range(4, 1, 16, 1)]
    futility_margin: Annotated[int, Range(110, 0, 500, 15)]
    futility_margin_by_depth: Annotated[int, Range(52, 10, 400, 10)]
    history_pruning_margin: Annotated[int, Range(3000, 500, 10_000, 300)]
    see_quiet_margin: Annotated[int, Range(25, 5, 150, 4)]
    see_noisy_margin: Annotated[int, Range(95, 20, 300, 10)]
    see_check_margin: Annotated[int, Range(200, 20, 600, 25)]
    quiescence_futility_margin: Annotated[int, Range(126, 20, 600, 15)]

    # Late move reductions. `reductions` shows which of these add, and which take away.
    lmr_base: Annotated[int, Range(1740, 0, 3072, 100)]
    lmr_growth: Annotated[int, Range(452, 100, 1024, 30)]
    lmr_noisy: Annotated[int, Range(1300, 0, 3072, 128)]
    lmr_cut_node: Annotated[int, Range(1400, 0, 3072, 128)]
    lmr_not_improving: Annotated[int, Range(700, 0, 2048, 128)]
    lmr_noisy_tt_move: Annotated[int, Range(900, 0, 2048, 128)]
    lmr_cutoff_count: Annotated[int, Range(800, 0, 2048, 128)]
    lmr_tt_pv: Annotated[int, Range(800, 0, 2048, 128)]
    lmr_check: Annotated[int, Range(1024, 0, 4096, 128)]
    lmr_deeper_margin: Annotated[int, Range(40, 0, 200, 6)]
    lmr_shallower_margin: Annotated[int, Range(8, 0, 50, 2)]
    lmr_history_divisor: Annotated[int, Range(7795, 2000, 30_000, 700)]

    # Singular extension.
    singular_depth: Annotated[int, Range(6, 4, 16, 1)]
    singular_margin: Annotated[int, Range(20, 4, 100, 3)]  # for 16 plies of depth
    double_extension_margin: Annotated[int, Range(20, 0, 200, 4)]

    # Histories and move ordering.
    history_bonus_by_depth: Annotated[int, Range(327, 20, 600, 20)]
    history_bonus_limit: Annotated[int, Range(2000, 200, 5000, 200)]
    history_bonus_by_eval_gain: Annotated[int, Range(8, 0, 30, 1)]
    history_eval_gain_offset: Annotated[int, Range(35, 0, 100, 5)]  # twice the tempo bonus
    history_fail_low_percent: Annotated[int, Range(70, 0, 200, 10)]
    check_ordering_bonus: Annotated[int, Range(12_000, 0, 40_000, 1500)]
    correction_weight: Annotated[int, Range(43, 0, 200, 6)]


RANGES: dict[str, Range] = {
    name: hint.__metadata__[0] for name, hint in annotations_of(Tunables).items()
}

# Saved SPSA runs and users' scripts name tunables, so a name that is given up still works.
FORMER_NAMES = {
    "verification_depth": "null_move_verification_depth",
    "late_move_count": "late_move_pruning_count",
    "quiet_loss_margin": "see_quiet_margin",
    "noisy_loss_margin": "see_noisy_margin",
    "check_loss_margin": "see_check_margin",
    "quiescence_margin": "quiescence_futility_margin",
    "late_move_reduction": "lmr_base",
    "late_move_reduction_growth": "lmr_growth",
    "noisy_move_relief": "lmr_noisy",
    "cut_node_reduction": "lmr_cut_node",
    "worsening_reduction": "lmr_not_improving",
    "noisy_hash_move_reduction": "lmr_noisy_tt_move",
    "refuted_children_reduction": "lmr_cutoff_count",
    "former_pv_relief": "lmr_tt_pv",
    "check_relief": "lmr_check",
    "deeper_margin": "lmr_deeper_margin",
    "shallower_margin": "lmr_shallower_margin",
    "history_per_ply": "lmr_history_divisor",
    "history_bonus_by_gain": "history_bonus_by_eval_gain",
    "tempi": "history_eval_gain_offset",
    "history_share_for_failure": "history_fail_low_percent",
    "check_priority": "check_ordering_bonus",
}


def default_tunables() -> Tunables:
    tunables = Tunables()
    for name, allowed in RANGES.items():
        setattr(tunables, name, allowed.default)
    return tunables

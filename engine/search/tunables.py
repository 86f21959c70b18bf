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

    aspiration_window: Annotated[int, Range(13, 5, 100, 3)]
    aspiration_reduction_limit: Annotated[int, Range(3, 0, 8, 1)]  # in plies

    # Whole-node pruning.
    reverse_futility_depth: Annotated[int, Range(8, 0, 16, 1)]
    reverse_futility_margin: Annotated[int, Range(58, 10, 400, 8)]
    reverse_futility_complexity: Annotated[int, Range(14, 0, 48, 3)]  # in sixteenths
    reverse_futility_worsening: Annotated[int, Range(12, 0, 80, 5)]
    razoring_margin: Annotated[int, Range(115, 50, 1000, 20)]
    null_move_margin: Annotated[int, Range(46, -100, 300, 12)]
    null_move_margin_by_depth: Annotated[int, Range(7, 0, 30, 1)]
    null_move_reduction: Annotated[int, Range(5325, 1024, 6144, 256)]
    null_move_reduction_by_depth: Annotated[int, Range(341, 0, 768, 32)]
    null_move_lead_per_ply: Annotated[int, Range(163, 50, 500, 20)]
    null_move_verification_depth: Annotated[int, Range(12, 4, 100, 1)]
    probcut_margin: Annotated[int, Range(122, 50, 600, 20)]
    tt_probcut_margin: Annotated[int, Range(212, 50, 2000, 25)]
    hindsight_margin: Annotated[int, Range(86, 0, 500, 15)]

    # Move pruning.
    improving_margin: Annotated[int, Range(7, 0, 300, 12)]
    late_move_pruning_count: Annotated[int, Range(5, 1, 16, 1)]
    futility_margin: Annotated[int, Range(41, 0, 500, 15)]
    futility_margin_not_improving: Annotated[int, Range(22, 0, 100, 6)]
    futility_margin_by_depth: Annotated[int, Range(42, 10, 400, 10)]
    futility_margin_by_history: Annotated[int, Range(60, 0, 200, 10)]  # at a history's limit
    capture_futility_margin: Annotated[int, Range(65, 20, 2000, 12)]
    history_pruning_margin: Annotated[int, Range(3476, 500, 10_000, 300)]
    see_quiet_margin: Annotated[int, Range(33, 5, 150, 4)]
    see_noisy_margin: Annotated[int, Range(98, 20, 300, 10)]
    see_check_margin: Annotated[int, Range(139, 20, 600, 25)]
    quiescence_futility_margin: Annotated[int, Range(127, 20, 600, 15)]
    quiescence_delta_percent: Annotated[int, Range(60, 0, 150, 12)]
    quiescence_move_count: Annotated[int, Range(2, 1, 16, 1)]

    # Late move reductions. `reductions` shows which of these add, and which take away.
    lmr_base: Annotated[int, Range(1833, 0, 3072, 100)]
    lmr_growth: Annotated[int, Range(464, 100, 1024, 30)]
    lmr_noisy: Annotated[int, Range(1286, 0, 3072, 128)]
    lmr_cut_node: Annotated[int, Range(1143, 0, 3072, 128)]
    lmr_not_improving: Annotated[int, Range(669, 0, 2048, 128)]
    lmr_noisy_tt_move: Annotated[int, Range(961, 0, 2048, 128)]
    lmr_cutoff_count: Annotated[int, Range(972, 0, 2048, 128)]
    lmr_pv: Annotated[int, Range(1724, 0, 3072, 128)]
    lmr_tt_pv: Annotated[int, Range(1081, 0, 2048, 128)]
    lmr_check: Annotated[int, Range(725, 0, 4096, 128)]
    lmr_complexity: Annotated[int, Range(15, 0, 80, 4)]  # for each centipawn
    lmr_deeper_margin: Annotated[int, Range(36, 0, 200, 6)]
    lmr_shallower_margin: Annotated[int, Range(9, 0, 50, 2)]
    lmr_history_divisor: Annotated[int, Range(9682, 2000, 30_000, 700)]
    alpha_reduction_depth: Annotated[int, Range(13, 0, 30, 1)]  # and below

    # Singular extension.
    singular_depth: Annotated[int, Range(6, 4, 16, 1)]
    singular_margin: Annotated[int, Range(13, 4, 100, 3)]  # for 16 plies of depth
    singular_margin_tt_pv: Annotated[int, Range(14, 0, 100, 3)]
    double_extension_margin: Annotated[int, Range(8, 0, 200, 4)]
    triple_extension_margin: Annotated[int, Range(26, 0, 1000, 8)]
    shallow_singular_margin: Annotated[int, Range(24, 0, 5000, 6)]
    negative_extension: Annotated[int, Range(2, 0, 3, 1)]  # in plies

    # Histories and move ordering.
    history_bonus_by_depth: Annotated[int, Range(366, 20, 600, 20)]
    history_bonus_limit: Annotated[int, Range(1854, 200, 5000, 200)]
    history_clear_margin: Annotated[int, Range(50, 0, 300, 10)]
    history_malus_percent: Annotated[int, Range(146, 20, 250, 12)]
    history_bonus_by_eval_gain: Annotated[int, Range(5, 0, 30, 1)]
    history_eval_gain_offset: Annotated[int, Range(9, 0, 100, 5)]  # for the tempo bonus
    history_fail_low_percent: Annotated[int, Range(63, 0, 200, 10)]
    history_fail_low_capture_bonus: Annotated[int, Range(800, 0, 3000, 100)]
    history_surprise_percent: Annotated[int, Range(60, 0, 200, 10)]
    history_surprise_margin: Annotated[int, Range(58, 0, 300, 10)]
    history_tt_cutoff_percent: Annotated[int, Range(61, 0, 200, 10)]
    history_malus_decay: Annotated[int, Range(10, 0, 64, 3)]  # in 1/256, for each move
    history_kept: Annotated[int, Range(194, 0, 256, 12)]  # in 1/256, from search to search
    history_re_search_percent: Annotated[int, Range(72, 0, 200, 10)]
    see_ordering_leniency: Annotated[int, Range(84, 0, 300, 15)]  # in 1/4096 of the priority
    escape_ordering_bonus: Annotated[int, Range(9548, 0, 40_000, 1500)]
    check_ordering_bonus: Annotated[int, Range(14_724, 0, 40_000, 1500)]

    # The static evaluation.
    correction_weight: Annotated[int, Range(36, 0, 200, 6)]
    correction_rate: Annotated[int, Range(5, 1, 16, 1)]
    fail_high_damping: Annotated[int, Range(4, 0, 8, 1)]  # in eighths, at depth 1
    network_scale: Annotated[int, Range(1114, 704, 1344, 48)]  # in 1/1024; more could mimic a win
    material_scaling: Annotated[int, Range(7, 0, 40, 2)]  # in 1/1024, for each point of phase

    # Time management; see `engine.clock`.
    clock_moves: Annotated[int, Range(16, 8, 60, 2)]
    sudden_death_moves: Annotated[int, Range(32, 8, 80, 2)]
    soft_limit_percent: Annotated[int, Range(73, 20, 150, 5)]
    hard_limit_percent: Annotated[int, Range(429, 150, 900, 40)]
    soft_of_hard_percent: Annotated[int, Range(50, 20, 90, 5)]  # at most
    time_scaling_depth: Annotated[int, Range(6, 4, 16, 1)]  # and above
    stable_iterations: Annotated[int, Range(6, 1, 16, 1)]
    score_trend_iterations: Annotated[int, Range(3, 1, 3, 1)]  # fewer than `time_scaling_depth`
    time_when_stable: Annotated[int, Range(86, 40, 100, 4)]  # percent
    time_when_score_rises: Annotated[int, Range(85, 40, 100, 4)]  # percent, at least
    time_when_score_drops: Annotated[int, Range(150, 100, 300, 10)]  # percent, at most
    time_at_full_node_share: Annotated[int, Range(60, 20, 100, 5)]  # percent
    time_by_instability: Annotated[int, Range(12, 0, 40, 2)]  # percent, for each iteration
    time_by_score_drop: Annotated[int, Range(15, 0, 50, 3)]  # percent, for 10 centipawns
    time_by_node_share: Annotated[int, Range(173, 0, 400, 20)]  # percent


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
RETIRED = {"lmr_failed_low": Range(554, 0, 2048, 128)}  # these can be set, and do nothing


def default_tunables() -> Tunables:
    tunables = Tunables()
    for name, allowed in RANGES.items():
        setattr(tunables, name, allowed.default)
    return tunables

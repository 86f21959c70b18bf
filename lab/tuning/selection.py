"""Which weights are tuned, and how they go back into a parameter file."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.errors import InputError
from eval.evaluator import MAX_EVALUATION
from eval.parameter_file import GROUPS, Parameters
from eval.terms import PIECE_NAMES, TERMS, UNTUNED_GROUPS, Term
from lab.tuning.linear import Weights

PAWN_SQUARES = slice(8, 56)


def chosen_terms(start: Parameters, only: Sequence[str]) -> list[Term]:
    """List the terms that `only` names by group or key, or without it those of the start."""
    names = [name for text in only for name in text.lower().replace(",", " ").split()]
    for name in names:
        if not any(name in (term.group, term.key) for term in TERMS):
            raise InputError(
                f"--only {name}: no such group or term; groups are {', '.join(GROUPS)}"
            )
    names = names or [group for group in start.groups if group not in UNTUNED_GROUPS]
    if not names:
        raise InputError("the start has no group that is tuned unasked; name one with --only")
    return [term for term in TERMS if term.group in names or term.key in names]


def with_groups_of(terms: Sequence[Term], start: Parameters) -> Parameters:
    wanted = {*start.groups, *(term.group for term in terms)}
    return replace(start, groups=tuple(group for group in GROUPS if group in wanted))


def with_weights(start: Parameters, weights: Weights, tuned: Sequence[Term]) -> Parameters:
    rounded = np.clip(_centred(weights.round(), tuned), -MAX_EVALUATION, MAX_EVALUATION)
    middlegame, endgame = map(tuple, rounded.astype(int).tolist())
    return replace(start, middlegame=middlegame, endgame=endgame)


def used_indices(term: Term) -> range:
    return term.indices[PAWN_SQUARES] if term.key == "pst.pawn" else term.indices


def _centred(weights: Weights, tuned: Sequence[Term]) -> Weights:
    """Move each table's mean into the piece's material. No score changes by that."""
    terms = {term.key: term for term in tuned}
    for piece in PIECE_NAMES:
        table, material = terms.get(f"pst.{piece}"), terms.get(f"material.{piece}")
        if table and (material or piece == "king"):  # each side has one, so its mean cancels
            squares = used_indices(table)
            mean = weights[:, squares].mean(axis=1).round()
            weights[:, squares] -= mean[:, None]
            if material:
                weights[:, material.first] += mean
    return weights

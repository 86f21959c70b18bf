import math
import random

import pytest

from engine.reference.minimax import alpha_beta, minimax


class ListGame:
    """Nested lists as a game. It notes the leaves that are looked at."""

    def __init__(self, tree):
        self.path, self.seen = [tree], []

    def moves(self):
        return range(len(self.path[-1])) if isinstance(self.path[-1], list) else []

    def play(self, move):
        self.path.append(self.path[-1][move])

    def undo(self):
        self.path.pop()

    def is_max_to_move(self):
        return len(self.path) % 2 == 1

    def value(self):
        self.seen.append(self.path[-1])
        return self.path[-1]


def random_tree(chance, depth):
    """Uneven, and with many equal leaves, which is where a wrong comparison shows."""
    if depth == 0 or chance.random() < 0.1:
        return chance.randint(-4, 4)
    return [random_tree(chance, depth - 1) for _ in range(chance.randint(1, 4))]


def negamax(tree, sign=1):
    return max(-negamax(each, -sign) for each in tree) if isinstance(tree, list) else sign * tree


@pytest.mark.parametrize(
    ("tree", "value", "leaves"),
    [
        ([[[-2, 4], [1, 5]], [[-4, -6], [0, 6]]], 4, [-2, 4, 1, 5, -4, -6]),
        ([[[3, 5], [6, 9]], [[1, 2], [0, -1]]], 5, [3, 5, 6, 1, 2]),
        ([[3, 4], [3, 9]], 3, [3, 4, 3]),
    ],
)
def test_alpha_beta_skips_the_leaves_that_cannot_matter(tree, value, leaves):
    game = ListGame(tree)
    assert alpha_beta(game, 3).value == value
    assert game.seen == leaves


def test_alpha_beta_gives_the_value_and_line_of_minimax_on_random_trees():
    chance = random.Random(1)
    for _ in range(500):
        tree = random_tree(chance, 5)
        full, pruned = ListGame(tree), ListGame(tree)
        outcome = minimax(full, 5)
        assert outcome.value == negamax(tree)
        assert alpha_beta(pruned, 5) == outcome
        assert len(pruned.seen) <= len(full.seen)
        for move in outcome.line:
            full.play(move)
        assert full.value() == outcome.value


def test_a_value_outside_the_window_is_a_true_bound():
    chance = random.Random(2)
    for _ in range(500):
        tree, (alpha, beta) = random_tree(chance, 4), sorted(chance.sample(range(-5, 6), 2))
        found = alpha_beta(ListGame(tree), 4, alpha, beta).value
        low, high = -math.inf if found <= alpha else found, math.inf if found >= beta else found
        assert low <= negamax(tree) <= high


def test_a_watcher_is_told_each_value_with_its_window():
    told = []
    alpha_beta(ListGame([[3, 5], [2, 9]]), 2, watch=lambda *news: told.append(news))
    inf = math.inf
    assert told == [(3, -inf, inf), (5, -inf, 3), (3, -inf, inf), (2, 3, inf), (2, 3, inf)]

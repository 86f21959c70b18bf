import json
import operator
import random

from lab.explain import recording
from lab.explain.outline import Outliner
from lab.explain.recording import Method, record
from lab.explain.tictactoe import TicTacToe
from lab.explain.typed_tree import TypedTree
from tests.engine.test_minimax import negamax, random_tree

SIGNS = {"=": operator.eq, ">=": operator.ge, "<=": operator.le}


def subtree(tree, moves):
    for move in moves:
        tree = tree[int(move.removeprefix("#")) - 1]
    return tree


def true_value(tree, moves):
    sign = (-1) ** len(moves)
    return sign * negamax(subtree(tree, moves), sign)


def walk(entry, path=()):
    yield entry, path
    for child in entry.children:
        yield from walk(child, (*path, child.move))


def test_every_value_and_reason_is_true_of_random_trees():
    chance, cuts = random.Random(3), 0
    for _ in range(60):
        tree = random_tree(chance, 5)
        for method in Method:
            root = Outliner(record(TypedTree(tree), 5, method), 10_000, 0).outline()
            assert root.size == len(list(walk(root)))
            for entry, path in walk(root):
                sign, value = entry.value.split()
                assert SIGNS[sign](true_value(tree, path), int(value))
                assert sign == "=" or not (entry.is_best or method == Method.MINIMAX)
                for cut in entry.cut:
                    cuts += 1
                    bound, _, *line = entry.why_cut.split("= ")[1].split()
                    assert true_value(tree, line) == int(bound)
                    assert tuple(line[:-1]) == path[: len(line) - 1]
                    if not cut.picture.endswith("..."):
                        assert json.loads(cut.picture) == subtree(tree, [*path, cut.move])
    assert cuts > 100


def test_what_a_large_recording_forgets_is_never_shown(monkeypatch):
    def outline():
        return Outliner(record(TicTacToe("x...o...."), 9, Method.MINIMAX), 300, 3).outline()

    whole = outline()
    monkeypatch.setattr(recording, "MOST_SHOWN", 300)
    assert outline() == whole
    assert len(list(walk(whole))) < 400 < whole.size
    assert sum(entry.is_best for entry, _ in walk(whole)) == 8

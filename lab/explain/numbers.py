"""Numbers in nested brackets, as people type them and as they like to read them."""

import ast
import math
import warnings
from fractions import Fraction
from typing import TypeAlias

from core.errors import InputError
from core.fen import shorten

Nested: TypeAlias = "float | list[Nested]"

LARGEST = 10**15  # whole numbers up to here are exact as floats
DEEPEST = 50
LARGEST_DENOMINATOR = 1000
PLAIN_MINUS = str.maketrans(dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}", "-"))


def parse_nested(text: str, what: str) -> Nested:
    """Read the likes of `[[1, -2.5], [1/3, 4]]`. `what` names it in messages."""
    text = " ".join(text.translate(PLAIN_MINUS).split())
    if (opened := text.count("[")) != (closed := text.count("]")):
        raise InputError(f"bad {what}: its brackets do not match: {opened} open, {closed} close")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _nested(ast.parse(text, mode="eval").body, 0)
    except (SyntaxError, RecursionError, MemoryError):
        cause = f"{shorten(text)!r} is not numbers with commas and brackets, as in [[1,2],[3,4]]"
    except ValueError as error:
        cause = str(error)
    raise InputError(f"bad {what}: {cause}")


def _nested(node: ast.expr, depth: int) -> Nested:
    if not isinstance(node, ast.List | ast.Tuple):
        return _number(ast.unparse(node).replace(" ", ""))
    if not node.elts:
        raise ValueError("it has an empty pair of brackets")
    if depth == DEEPEST:
        raise ValueError(f"it is more than {DEEPEST} levels deep")
    return [_nested(element, depth + 1) for element in node.elts]


def _number(text: str) -> float:
    try:
        number = Fraction(text)
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"{shorten(text)} is not a number") from None
    if abs(number) > LARGEST:
        raise ValueError(f"{shorten(text)} is too large; the limit is {LARGEST:.0e}")
    return int(number) if number.denominator == 1 else float(number)


def format_number(number: float) -> str:
    """Write a decimal if that is short, or else a simple fraction if there is one."""
    if not math.isfinite(number):
        return f"{number:+}"
    decimal = f"{number + 0.0:.16g}"
    if len(decimal.partition(".")[2]) > 6:
        fraction = Fraction(number).limit_denominator(LARGEST_DENOMINATOR)
        is_simple = abs(fraction - number) < 1e-11 * min(1, abs(number))
        if is_simple and 1000 % fraction.denominator:
            return str(fraction)
        return f"{number:.10g}"
    return decimal


def format_nested(nested: Nested) -> str:
    if isinstance(nested, list):
        return f"[{', '.join(map(format_nested, nested))}]"
    return format_number(nested)

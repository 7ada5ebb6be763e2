"""Arithmetic that users type. It is parsed and walked, never executed as Python."""

import ast
import functools
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from tui_bandits import limits
from tui_bandits.errors import InputError, brief, unknown

Lookup = Callable[[str], Any]

_OPERATORS: dict[type, Any] = {
    ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide,
    ast.FloorDiv: np.floor_divide, ast.Mod: np.mod, ast.Pow: np.power,
    ast.USub: np.negative, ast.UAdd: np.positive, ast.Not: np.logical_not,
    ast.And: np.logical_and, ast.Or: np.logical_or,
    ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal,
    ast.Eq: np.equal, ast.NotEq: np.not_equal,
}  # fmt: skip
_ELEMENTWISE: dict[str, Any] = {
    "sqrt": np.sqrt, "log": np.log, "ln": np.log, "exp": np.exp, "abs": np.abs,
    "floor": np.floor, "ceil": np.ceil,
}  # fmt: skip
_REDUCING: dict[str, Any] = {"min": np.minimum, "max": np.maximum, "sum": np.add}
_SPELLINGS = str.maketrans({"^": "**", "≤": "<=", "≥": ">=", "−": "-", "·": "*", "×": "*", "√": "sqrt"})


class Formula:
    """A parsed formula.

    A name may stand for a number, a series over rounds (n,) or a series for each arm (K, n).
    With one argument, `min`, `max` and `sum` run over the arms; `p[2]` counts arms from 1.

    >>> float(Formula("max(K, 3) ^ 2").evaluate({"K": 4}.__getitem__))
    16.0
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.names: set[str] = set()
        if len(text) > limits.FORMULA_LENGTH:
            raise self._error(f"it is longer than {limits.FORMULA_LENGTH:,} characters")
        try:
            with warnings.catch_warnings(action="ignore"):
                self.tree = ast.parse(" ".join(text.translate(_SPELLINGS).split()), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            raise self._error("check its brackets and operators (a product needs *)") from None
        self._check(self.tree, 1)

    def evaluate(self, lookup: Lookup, node: ast.expr | None = None) -> Any:
        """The value of the formula, or of one `node` of its tree. All arithmetic is in floats."""
        with np.errstate(all="ignore"):
            return self._value(node or self.tree, lookup)

    def _error(self, cause: str) -> InputError:
        return InputError(f"cannot read the formula {brief(self.text)}: {cause}")

    def _check(self, node: ast.expr, depth: int) -> None:
        if depth > limits.FORMULA_DEPTH:
            raise self._error(f"it nests more than {limits.FORMULA_DEPTH} deep")
        for part in self._parts(node):
            self._check(part, depth + 1)

    def _parts(self, node: ast.expr) -> list[ast.expr]:
        match node:
            case ast.Constant(int(number) | float(number)):
                if abs(number) > 1e308:
                    raise self._error("a number in it is too large")
                return []
            case ast.Name(name):
                self.names.add(name)
                return []
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                return [operand]
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return [left, right]
            case ast.BoolOp(_, values):
                return values
            case ast.Compare(left, ops, rest) if all(type(op) in _OPERATORS for op in ops):
                return [left, *rest]
            case ast.IfExp(test, body, orelse):
                return [test, body, orelse]
            case ast.Subscript(value, index):
                return [value, index]
            case ast.Call(ast.Name(name), args, []):
                if name not in _ELEMENTWISE | _REDUCING:
                    raise self._error(str(unknown("function", name, _ELEMENTWISE | _REDUCING)))
                if not args or (name in _ELEMENTWISE and len(args) > 1):
                    raise self._error(f"{name} is given {len(args)} arguments")
                return args
            case ast.Tuple():
                raise self._error("write decimals with a point, not a comma")
        raise self._error("only numbers, names, arithmetic, comparisons and functions are allowed")

    def _value(self, node: ast.expr, lookup: Lookup) -> Any:
        def value(part: ast.expr) -> Any:
            return np.asarray(self._value(part, lookup), dtype=float)

        match node:
            case ast.Constant(number):
                return number
            case ast.Name(name):
                return lookup(name)
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](value(operand))
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.BoolOp(op, values):
                return functools.reduce(_OPERATORS[type(op)], map(value, values))
            case ast.Compare(left, ops, rest):
                sides = [value(side) for side in (left, *rest)]
                links = (_OPERATORS[type(op)](*sides[i : i + 2]) for i, op in enumerate(ops))
                return functools.reduce(np.logical_and, links)
            case ast.IfExp(test, body, orelse):
                return np.where(value(test), value(body), value(orelse))
            case ast.Subscript(per_arm, index):
                return self._pick(value(per_arm), value(index))
            case ast.Call(ast.Name(name), [only]) if name in _ELEMENTWISE:
                return _ELEMENTWISE[name](value(only))
            case ast.Call(ast.Name(name), [only]):
                numbers = value(only)
                return _REDUCING[name].reduce(numbers) if numbers.ndim == 2 else numbers
            case ast.Call(ast.Name(name), args):
                return functools.reduce(_REDUCING[name], map(value, args))
        raise AssertionError(node)

    def _pick(self, per_arm: Any, arm: Any) -> Any:
        if per_arm.ndim != 2 or arm.ndim == 2:
            raise self._error("[...] takes one arm of a quantity that has a value for each arm")
        if not np.all((arm >= 1) & (arm <= len(per_arm)) & (arm == np.floor(arm))):
            raise self._error(f"arms are numbered 1 to {len(per_arm)}")
        return per_arm[arm.astype(int) - 1, np.arange(per_arm.shape[1])]

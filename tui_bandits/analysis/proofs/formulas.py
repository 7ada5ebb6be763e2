"""Formulas that users type about a run: breakpoints and conjectures."""

import ast
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tui_bandits.api.claim import Claim, Relation, Sides
from tui_bandits.api.metric import Metric
from tui_bandits.api.record import DERIVED, FROM_ONE, NotShown, Record
from tui_bandits.api.rounds import Block, Rounds
from tui_bandits.errors import InputError, brief, located, unknown
from tui_bandits.formula import Formula

Names = Mapping[str, float | Callable[[], float]]

_RELATIONS: dict[type, Relation] = {ast.LtE: "≤", ast.GtE: "≤", ast.Lt: "<", ast.Gt: "<", ast.Eq: "="}


class RoundFormula:
    """A formula over the record's quantities, the metrics, the parameters and `names`."""

    def __init__(self, text: str, metrics: Mapping[str, type[Metric]], names: Names) -> None:
        self.text = " ".join(text.split())
        self._formula, self._metrics, self._names = Formula(text), metrics, names

    def values(self, record: Record) -> Any:
        """Its value in each round: (n,), or (K, n) if it has one for each arm."""
        try:
            value = self._formula.evaluate(self._read(Block(record, self._metrics, None)).__getitem__)
        except NotShown as error:
            raise InputError(f"formula {brief(self.text)}: {error}") from None
        return np.broadcast_to(value, (*np.shape(value)[:-1], len(record)))

    def conjecture(self) -> Claim:
        """The claim that it is true in every round, of every arm."""
        formula, tree = self._formula, self._formula.tree
        if not _is_statement(tree):
            raise InputError(f'the claim {brief(self.text)} must be a comparison, such as "regret <= 2 * sqrt(t)"')
        simple = isinstance(tree, ast.Compare) and len(tree.ops) == 1 and type(tree.ops[0]) in _RELATIONS

        def sides(r: Rounds) -> Sides:
            values = self._read(r.block)
            for name, value in values.items():
                if np.isnan(np.min(r.term(name, value))):
                    r.where(~np.isnan(np.atleast_2d(value)).any(0), f"`{name}` is defined")
            if not (simple and isinstance(tree, ast.Compare)):
                return 1.0, formula.evaluate(values.__getitem__)
            left, right = (formula.evaluate(values.__getitem__, side) for side in (tree.left, *tree.comparators))
            return (right, left) if isinstance(tree.ops[0], ast.Gt | ast.GtE) else (left, right)

        relation = _RELATIONS[type(tree.ops[0])] if simple and isinstance(tree, ast.Compare) else "≤"
        why = "Your own conjecture. It is checked in every round, and no number of runs proves it."
        return Claim(self.text, self.text, "round", sides, why, relation=relation)

    def _read(self, block: Block) -> dict[str, Any]:
        with located(f"formula {brief(self.text)}"):
            return {name: self._lookup(name, block) for name in sorted(self._formula.names)}

    def _lookup(self, name: str, block: Block) -> Any:
        record = block.record
        params = [key for key, value in record.params.items() if not isinstance(value, str)]
        if name in record.columns or name in DERIVED or name in params:
            return record[name] + 1 if name in FROM_ONE else record[name]
        if name in self._metrics:
            return block.metric(name)
        if name in self._names:
            value = self._names[name]
            return value() if callable(value) else value
        if name == "Lstar":  # where it cannot be known in advance, the best arm's loss so far
            return record.as_losses(record.arm_totals, record.t).min(0)
        raise unknown("name", name, [*record.columns, *DERIVED, *params, *self._metrics, *self._names, "Lstar"])


def _is_statement(node: ast.expr) -> bool:
    if isinstance(node, ast.IfExp):
        return _is_statement(node.body) or _is_statement(node.orelse)
    return isinstance(node, ast.Compare | ast.BoolOp) or (isinstance(node, ast.UnaryOp) and type(node.op) is ast.Not)

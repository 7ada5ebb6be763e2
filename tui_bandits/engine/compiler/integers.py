"""Keeping Python's integers in outside code. Where 64 bits would give another answer, the loop gives up."""

import math
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, lowering, types

from tui_bandits.engine.compiler.machine import Outgrown

_OVERFLOWING = {
    **dict.fromkeys((operator.add, operator.iadd), ir.IRBuilder.sadd_with_overflow),
    **dict.fromkeys((operator.sub, operator.isub), ir.IRBuilder.ssub_with_overflow),
    **dict.fromkeys((operator.mul, operator.imul), ir.IRBuilder.smul_with_overflow),
}
_POWERS = (operator.pow, operator.ipow, pow)
_DIVISIONS = (operator.floordiv, operator.ifloordiv, operator.mod, operator.imod)
_SHIFTS = (operator.lshift, operator.ilshift)
_ROUNDINGS = (int, round, math.floor, math.ceil)
_F64 = ir.DoubleType()


class IntegerGuards(lowering.Lower):  # type: ignore[misc]
    def lower_binop(self, result_type: Any, node: Any, operation: Any) -> Any:
        self._guard(node, operation, [node.lhs, node.rhs])
        return super().lower_binop(result_type, node, operation)

    def lower_call(self, result_type: Any, node: Any) -> Any:
        self._guard(node, getattr(self.typeof(node.func.name), "typing_key", None), node.args)
        return super().lower_call(result_type, node)

    def _guard(self, node: Any, operation: Any, operands: list[Any]) -> None:
        if self.fndesc.calltypes[node].return_type != types.int64:
            return
        if (wrong := self._goes_wrong(operation, operands)) is not None:
            with cgutils.if_unlikely(self.builder, wrong):
                self.return_exception(Outgrown, loc=self.loc)

    def _goes_wrong(self, operation: Any, operands: list[Any]) -> Any:
        builder = self.builder
        if operation in _OVERFLOWING:
            return builder.extract_value(_OVERFLOWING[operation](builder, *self._as(types.int64, operands)), 1)
        if operation in _POWERS and len(operands) == 2:
            base, exponent = self._as(types.float64, operands)
            fraction = builder.fcmp_ordered("<", exponent, _F64(0))
            return builder.or_(fraction, self._too_large(self._call("llvm.pow", base, exponent)))
        if operation in _DIVISIONS:
            return cgutils.is_null(builder, self._as(types.int64, operands)[1])
        if operation in _SHIFTS:
            value, places = self._as(types.float64, operands)
            return self._too_large(builder.fmul(value, self._call("llvm.exp2", places)))
        if operation in _ROUNDINGS and [self.typeof(operand.name) for operand in operands] == [types.float64]:
            return self._too_large(*self._as(types.float64, operands))
        return None

    def _as(self, wanted: Any, operands: list[Any]) -> list[Any]:
        return [self.context.cast(self.builder, self.loadvar(x.name), self.typeof(x.name), wanted) for x in operands]

    def _call(self, name: str, *values: Any) -> Any:
        function = self.module.declare_intrinsic(name, [_F64], ir.FunctionType(_F64, [_F64] * len(values)))
        return self.builder.call(function, values)

    def _too_large(self, value: Any) -> Any:
        return self.builder.fcmp_unordered(">=", self._call("llvm.fabs", value), _F64(9e18))

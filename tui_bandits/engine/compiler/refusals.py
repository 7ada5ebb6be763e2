"""Code that Numba would compile, but not with Python's meaning. Refused, it runs interpreted."""

import dis
import inspect
import operator
from collections.abc import Iterator
from types import CodeType
from typing import Any

import numpy as np
from numba.core import errors, ir, ir_utils, types

_CLIPS = (np.clip, (types.Array, "clip"))
_SUMS = (operator.add, operator.iadd, operator.sub, operator.isub)


def of_bytecode(code: CodeType) -> None:
    if {"hasattr", "getattr"} & set(code.co_names):
        raise errors.TypingError(f"`{code.co_name}` looks up a field by name")
    if any(step.opname == "PUSH_EXC_INFO" for step in dis.get_instructions(code)):
        # Compiled arithmetic raises nothing, so a handler would be passed by in silence.
        raise errors.TypingError(f"`{code.co_name}` has a `try` or a `with`")
    if code.co_flags & inspect.CO_VARARGS and code.co_kwonlyargcount:
        raise errors.TypingError(f"`{code.co_name}` has parameters after its starred one")


def of_inner_keywords(state: Any) -> None:
    """Numba passes over the keywords in a call of an inner function, and uses the defaults."""
    for node in _expressions(state):
        named = node.op == "call" and node.kws
        inner = ir_utils.guard(ir_utils.get_definition, state.func_ir, node.func) if named else node
        if getattr(inner, "op", "") == "make_function" and (named or inner.defaults):
            problem = "is an inner function with defaults or keywords; define it outside"
            raise errors.TypingError(f"`{inner.code.co_name}` {problem}", loc=node.loc)


def of_lossy_fields(state: Any) -> None:
    """Numba would silently round a float that is stored in a field which started as an int."""
    for block in state.func_ir.blocks.values():
        for store in block.find_insts(ir.SetAttr):
            field, value = state.calltypes[store].args[1], state.typemap[store.value.name]
            if isinstance(field, types.NoneType | types.UnicodeType):
                problem = "is None or text, and is changed in a round; keep a number there, such as -1 for none"
                raise errors.TypingError(f"`{store.attr}` {problem}", loc=store.loc)
            if isinstance(field, types.Array) and getattr(value, "dtype", None) != field.dtype:
                raise errors.TypingError(f"`{store.attr}` changes the type of its items", loc=store.loc)
            if _width(value) > _width(field):
                raise errors.TypingError(f"`{store.attr}` changes type; start it as {_zero(value)}", loc=store.loc)


def of_lossy_items(state: Any) -> None:
    """The same in a list, as in `p = [0] * arms` then `p[arm] = 0.5`."""
    for block in state.func_ir.blocks.values():
        for store in block.find_insts((ir.SetItem, ir.StaticSetItem)):
            target, value = (state.typemap[each.name] for each in (store.target, store.value))
            if isinstance(target, types.List) and _width(value) > _width(target):
                raise errors.TypingError(f"`list` items change type; start them as {_zero(value)}", loc=store.loc)


def of_lossy_clips(state: Any) -> None:
    """Clipping integers between floats gives floats in NumPy, and integers in Numba."""
    for node in _expressions(state):
        if node.op == "call" and getattr(state.typemap[node.func.name], "typing_key", None) in _CLIPS:
            call = state.calltypes[node]
            if max(map(_width, call.args)) > _width(call.return_type):
                raise errors.TypingError("`clip` has integers between floats; make the array of floats", loc=node.loc)


def of_ambiguous_flags(state: Any) -> None:
    """Python's flags and NumPy's give different answers to these, and Numba cannot tell the two apart."""
    for node in _expressions(state):
        if node.op in ("unary", "binop", "inplace_binop"):
            operands = [state.typemap[each.name] for each in node.list_vars()]
            single = all(isinstance(each, types.Boolean) for each in operands)
            if node.fn in _SUMS and all(isinstance(getattr(each, "dtype", each), types.Boolean) for each in operands):
                raise errors.TypingError("`+` or `-` has a flag on each side; write `1 * flag`", loc=node.loc)
            if single and node.fn is operator.invert:
                raise errors.TypingError("`~` is used on a single flag; write `not`", loc=node.loc)
            if single and node.fn in (operator.is_, operator.is_not):
                raise errors.TypingError("`is` compares two flags; write `==`", loc=node.loc)


def _expressions(state: Any) -> Iterator[Any]:
    for block in state.func_ir.blocks.values():
        yield from block.find_exprs()


def _width(numba_type: Any) -> int:
    """Of a number, or of the items of an array or a list."""
    if isinstance(numba_type, types.Array | types.List | types.UniTuple):
        return _width(numba_type.dtype)
    return 2 * isinstance(numba_type, types.Float) + isinstance(numba_type, types.Integer)


def _zero(numba_type: Any) -> str:
    return "0.0" if _width(numba_type) == 2 else "0"

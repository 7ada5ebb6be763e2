"""Teaching Numba to call plain functions and methods.

Each is turned into unoptimised LLVM code, and only the finished loop is optimised. Numba's own
`overload` optimises and emits every function on the way, which takes several times as long.
"""

import functools
import inspect
import math
from types import FunctionType
from typing import Any

import numpy as np
from numba.core import compiler, errors, registry, targetconfig, types, typing
from numba.core.codegen import JITCodeLibrary
from numba.core.extending import intrinsic, overload
from numba.core.typing.templates import AbstractTemplate, fold_arguments

from tui_bandits.api.bits import power_of_two, wrapping_product
from tui_bandits.engine.compiler import refusals
from tui_bandits.engine.compiler.passes import Pipeline

TYPING = registry.cpu_target.typing_context
TARGET = registry.cpu_target.target_context
_in_progress: set[Any] = set()


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    """Holds one function, and only lists those that it calls. The finished loop links them all, once."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalized = True


def _bounds_checked() -> bool:
    return bool(targetconfig.ConfigStack().top().boundscheck)


@functools.cache
def _compile(function: Any, args: tuple[Any, ...], checked: bool) -> Any:
    if (function, args) in _in_progress:
        raise errors.TypingError(f"`{function.__name__}` calls itself")
    refusals.of_bytecode(function.__code__)
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.nrt = True
    flags.forceinline = not hasattr(function, "rare")
    flags.boundscheck = checked
    flags.error_model = "numpy"
    library = _Unoptimised(TARGET.codegen(), function.__qualname__)
    _in_progress.add((function, args))
    try:
        result = compiler.compile_extra(TYPING, TARGET, _rehomed(function), args, None, flags, {}, library, Pipeline)
    finally:
        _in_progress.discard((function, args))
    library.finalize()
    if hasattr(function, "rare"):
        for attribute in ("noinline", "cold"):
            library._final_module.get_function(result.fndesc.mangled_name).add_function_attribute(attribute)
    return result


def _rehomed(function: FunctionType) -> FunctionType:
    """Loading cached code imports each function's module, so give it one that is light and can always be imported."""
    twin = FunctionType(function.__code__, function.__globals__, None, function.__defaults__, function.__closure__)
    twin.__module__, twin.__kwdefaults__ = "tui_bandits", function.__kwdefaults__
    return twin


def _python_class(numba_type: Any) -> type:
    plain = {types.Integer: int, types.Array: np.ndarray, types.List: list, types.UniTuple: tuple}
    if hasattr(numba_type, "layout") and not isinstance(numba_type, types.Array):
        return numba_type.layout.cls  # type: ignore[no-any-return]
    return next((cls for kind, cls in plain.items() if isinstance(numba_type, kind)), object)


def compiled(function: Any, args: tuple[Any, ...]) -> Any:
    """The function, compiled for these types. `functools.singledispatch` is resolved here."""
    if hasattr(function, "dispatch"):
        function = function.dispatch(_python_class(args[0]))
    return _compile(function, tuple(map(types.unliteral, args)), _bounds_checked())


def emit_call(context: Any, builder: Any, result: Any, values: Any) -> Any:
    context.add_linking_libs([result.library, *dict.fromkeys(result.library._linking_libraries)])
    return context.call_internal(builder, result.fndesc, result.signature, values)


def constant_type(value: Any) -> Any:
    """Compiled code has a copy of a constant array, so writing to it would reach nobody."""
    numba_type = TYPING.resolve_value_type(value)
    return numba_type.copy(readonly=True) if isinstance(numba_type, types.Array) else numba_type


def _parameters(function: FunctionType) -> inspect.Signature:
    """With no keyword-only ones, which Numba would fill with the last positional arguments."""
    given = inspect.signature(function, follow_wrapped=hasattr(function, "dispatch")).parameters.values()
    plain = [
        each.replace(kind=each.POSITIONAL_OR_KEYWORD) if each.kind == each.KEYWORD_ONLY else each for each in given
    ]
    return inspect.Signature(plain, __validate_parameters__=False)


@functools.cache
def call_template(function: FunctionType, receiver: Any = None) -> Any:
    """How Numba types and emits a call of `function`, as a method of `receiver` if given."""
    parameters = _parameters(function)

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = object()

        def generic(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            folded = fold_arguments(
                parameters,
                (receiver, *args) if receiver else args,
                keywords,
                lambda _index, _parameter, given: given,
                lambda _index, _parameter, default: constant_type(default),
                lambda _index, _parameter, rest: types.StarArgTuple(rest),
            )
            result = compiled(function, folded).signature
            signature = typing.signature(result.return_type, *result.args).replace(pysig=parameters)
            return signature.as_method() if receiver else signature

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit_call(context, builder, compiled(function, signature.args), values)

    TARGET.insert_func_defn([(emit, Call.key, (types.VarArg(types.Any),))])
    return Call


@functools.cache
def allow_calls_to(function: FunctionType) -> None:
    if TYPING._lookup_global(function) is None:
        TYPING.insert_global(function, types.Function(call_template(function)))


def forget_outside_code() -> None:
    """Globals are frozen into compiled code, so code that may have new ones is compiled afresh."""
    _compile.cache_clear()


@intrinsic  # type: ignore[untyped-decorator]
def _wrapping_product(_typing: Any, a: Any, b: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        return builder.and_(builder.mul(*values), values[0].type(2**63 - 1))

    return types.int64(types.int64, types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def _power_of_two(_typing: Any, exponent: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        word = values[0].type
        bits = builder.shl(builder.add(values[0], word(1023)), word(52))
        return builder.bitcast(bits, context.get_value_type(types.float64))

    return types.float64(types.int64), emit


@overload(abs, strict=False)  # type: ignore[untyped-decorator]
def _abs_of_array(values: Any) -> Any:
    return (lambda values: np.abs(values)) if isinstance(values, types.Array) else None


@overload(math.log, strict=False)  # type: ignore[untyped-decorator]
def _log_to_base(value: Any, base: Any) -> Any:
    return lambda value, base: math.log(value) / math.log(base)


@overload(float, strict=False)  # type: ignore[untyped-decorator]
def _float_of_flag(flag: Any) -> Any:
    return (lambda flag: 1.0 if flag else 0.0) if isinstance(flag, types.Boolean) else None


TYPING.refresh()
TYPING.insert_global(power_of_two, TYPING.resolve_value_type(_power_of_two))
TYPING.insert_global(wrapping_product, TYPING.resolve_value_type(_wrapping_product))

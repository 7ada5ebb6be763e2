"""Compiling the round loop for one layout, through a cache on disk."""

import contextlib
import gc
import re
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
from numba.core import cgutils, errors, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.extending import intrinsic

from tui_bandits.api.component import Ints
from tui_bandits.engine.compiler import source
from tui_bandits.engine.compiler.cache import Entry
from tui_bandits.engine.compiler.layout import Layout, checks_bounds, is_portable, layouts_in

Kernel = Callable[[int, int, int, int, Ints], None]
_SIGNATURE = (*[types.int64] * 4, types.Array(types.int64, 2, "C"))
_CAUSES = {
    r"`[^`\s]+` .*": r"\g<0>",
    r"(?:Untyped global name|Unknown attribute) '(\w+)'": r"Numba cannot compile `\1`",
    r"Can't unify return type": "a method returns one type in some rounds and another in others",
    r"Use of unsupported .*": r"\g<0>",
    r"No implementation of function Function\(<(?:built-in )?\w+ '?(\w+)": r"Numba has no `\1` for these types",
}
_environments: list[Any] = []  # compiled code points to them
root_at: Any = None  # each kernel has its own


class CannotCompile(Exception):
    """The message says why, in one line."""


@intrinsic  # type: ignore[untyped-decorator]
def _copy(_typing: Any, target: Any, origin: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        cgutils.raw_memcpy(builder, *(builder.inttoptr(value, cgutils.voidptr_t) for value in values[:2]), values[2], 1)
        return context.get_dummy_value()

    return types.none(target, origin, size), emit


def _play(address: int, first: int, runs: int, until: int, copies: Ints) -> None:
    """After each run, make the `copies`: rows of target, origin, size, and how far the target moves each run."""
    for run in range(runs):
        root_at(address).play(first + run, until)
        for row in range(len(copies)):
            _copy(copies[row, 0] + run * copies[row, 3], copies[row, 1], copies[row, 2])


def build_kernel(layout: Layout, digest: str) -> Kernel:
    entry = Entry(layout, digest)
    with global_compiler_lock, _collector_paused(), warnings.catch_warnings(action="ignore"):
        try:
            return _through_cache(entry)
        except CannotCompile:
            raise
        except Exception:  # a cache that is corrupt, full or read-only costs only time
            entry.discard()
        _prepare(layout)
        try:
            return _compiled(_dispatcher(entry))
        except Exception as error:
            raise CannotCompile(_reason(error)) from None


def _through_cache(entry: Entry) -> Kernel:
    if reason := entry.refusal():
        raise CannotCompile(reason)
    entry.attach(dispatcher := _dispatcher(entry))
    if not entry.filled:
        _prepare(entry.layout)
    try:
        return _compiled(dispatcher)
    except (errors.NumbaError, errors.UnsupportedBytecodeError) as error:
        if entry.filled:
            raise
        entry.refuse(reason := _reason(error))
        raise CannotCompile(reason) from None


def _compiled(dispatcher: Any) -> Kernel:
    kernel: Kernel = dispatcher.compile(_SIGNATURE)
    (result,) = dispatcher.overloads.values()
    if result.referenced_envs is None:  # a loop from the cache has these set already. Without them, `print` hangs
        for environment in result._find_referenced_environments():
            result.library.codegen.set_env(environment.env_name, environment)
            _environments.append(environment)
    return kernel


def _dispatcher(entry: Entry) -> Any:
    play = FunctionType(_play.__code__, globals() | {"root_at": _root_intrinsic(entry.layout)})
    play.__qualname__ = f"play_{entry.key}"
    return numba.njit(nogil=True, boundscheck=checks_bounds(entry.layout), no_cfunc_wrapper=True)(play)


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """Compiling makes many objects and little garbage, so looking for it only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _prepare(layout: Layout) -> None:
    from tui_bandits.engine.compiler import calls, objects

    if not is_portable(layout):
        calls.forget_outside_code()
        objects.object_type.cache_clear()
    for cls in {part.cls for part in layouts_in(layout)}:
        for function in source.functions_of(cls)[len(source.methods_of(cls)) :]:
            calls.allow_calls_to(function)


def _root_intrinsic(layout: Layout) -> Any:
    def typed(_typing: Any, address: Any) -> Any:
        from tui_bandits.engine.compiler.objects import I64, object_type

        def emit(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
            return builder.inttoptr(values[0], I64.as_pointer())

        return object_type(layout)(address), emit

    return intrinsic(typed)


def _reason(error: Exception) -> str:
    """The innermost cause in Numba's long report, with the plugin's line."""
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    found = (re.search(pattern, report) for pattern in _CAUSES)
    causes = [match.expand(wording) for match, wording in zip(found, _CAUSES.values(), strict=True) if match]
    lines = [line.strip() for line in report.splitlines() if re.match(r"\s*(?!Failed in)\w", line)]
    cause = [*causes, *lines, f"Numba fails on it with {type(error).__name__}"][0]
    core = Path(__file__).parents[2]
    for file, line in re.findall(r'(?:File "| at )([^"\n]+\.py)(?:", line | \()(\d+)', report):
        if not Path(file).resolve().is_relative_to(core) and "numba" not in Path(file).parts:
            return f"{cause[:160]} ({Path(file).name}, line {line})"
    return cause[:160]

"""Compiling the round loop for one layout, through a cache on disk."""

import contextlib
import functools
import gc
import hashlib
import os
import pickle
import re
import shutil
import warnings
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import cgutils, errors, types
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.compiler_lock import global_compiler_lock
from numba.core.extending import intrinsic
from numba.core.runtime import rtsys

from tui_bandits.api.component import Ints
from tui_bandits.engine.compiler import source
from tui_bandits.engine.compiler.layout import Layout, is_portable, layouts_in

Kernel = Callable[[int, int, int, int, Ints], None]
_SIGNATURE = (*[types.int64] * 4, types.Array(types.int64, 2, "C"))
_CAUSES = {
    r"`\w+` .*": r"\g<0>",
    r"(?:Untyped global name|Unknown attribute) '(\w+)'": r"Numba cannot compile `\1`",
    r"Can't unify return type": "a method returns one type in some rounds and another in others",
    r"Use of unsupported .*": r"\g<0>",
    r"No implementation of function Function\(<(?:built-in )?\w+ '?(\w+)": r"Numba has no `\1` for these types",
}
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


class _CheckedFile(IndexDataCacheFile):  # type: ignore[misc]
    """Numba alone would run machine code that the disk has garbled."""

    def save(self, key: Any, data: Any) -> None:
        content = self._dump(data)
        super().save(key, (zlib.crc32(content), content))

    def load(self, key: Any) -> Any:
        checksum, content = super().load(key) or (0, b"")
        if checksum != zlib.crc32(content):
            raise OSError("the cached loop is damaged")
        return pickle.loads(content) if content else None


class _BundledCache(FunctionCache):  # type: ignore[misc]
    """Loads without first importing all of Numba's library, and SciPy's BLAS. Bundled code calls none of it."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        return self._load_overload(signature, context)


def cache_folder() -> Path:
    return Path(os.environ.get("TUI_BANDITS_CACHE") or platformdirs.user_cache_path("tui-bandits"))


@functools.cache
def _compiler_digest() -> str:
    files = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(files + f"{numba.__version__} {np.__version__}".encode()).hexdigest()


def _checks_bounds(layout: Layout) -> bool:
    outside = (part.cls for part in layouts_in(layout) if not source.is_bundled(part.cls))
    return any(getattr(cls, "check_bounds", False) for cls in outside)


def _folder_for(layout: Layout, digest: str) -> Path:
    key = hashlib.sha256(f"{digest} {_checks_bounds(layout)} {_compiler_digest()}".encode()).hexdigest()[:32]
    return cache_folder() / "kernels" / key


def _is_filled(folder: Path) -> bool:
    return any(folder.rglob("*.nbc"))


def is_stored(layout: Layout, digest: str) -> bool:
    with contextlib.suppress(OSError):
        return _is_filled(_folder_for(layout, digest))
    return False


def build_kernel(layout: Layout, digest: str) -> Kernel:
    folder = _folder_for(layout, digest)
    with global_compiler_lock, _collector_paused(), warnings.catch_warnings(action="ignore"):
        try:
            return _dispatcher(layout, folder.name, folder)
        except CannotCompile:
            raise
        except Exception:  # a cache that is corrupt, full or read-only costs only time
            shutil.rmtree(folder, ignore_errors=True)
            return _dispatcher(layout, folder.name, None)


def _dispatcher(layout: Layout, key: str, folder: Path | None) -> Kernel:
    # A function and a folder for each key: no stale hits, and no index shared between processes.
    play = FunctionType(_play.__code__, globals() | {"root_at": _root_intrinsic(layout)})
    play.__qualname__ = f"play_{key}"
    dispatcher = numba.njit(nogil=True, boundscheck=_checks_bounds(layout), no_cfunc_wrapper=True)(play)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        with _numba_cache_in(folder):
            dispatcher._cache = (_BundledCache if is_portable(layout) else FunctionCache)(play)
            dispatcher._cache._cache_file.__class__ = _CheckedFile
    if not (folder and _is_filled(folder)):
        _prepare(layout)
    try:
        return dispatcher.compile(_SIGNATURE)  # type: ignore[no-any-return]
    except Exception as error:
        if folder and (isinstance(error, OSError) or _is_filled(folder) or not _is_numbas(error)):
            raise
        raise CannotCompile(_reason(error)) from None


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


def _is_numbas(error: Exception) -> bool:
    return isinstance(error, errors.NumbaError | errors.UnsupportedBytecodeError)


@contextlib.contextmanager
def _numba_cache_in(folder: Path) -> Iterator[None]:
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        yield
    finally:
        numba.config.CACHE_DIR = before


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
    cause = [*causes, *lines, type(error).__name__][0]
    core = Path(__file__).parents[2]
    for file, line in re.findall(r'(?:File "| at )([^"\n]+\.py)(?:", line | \()(\d+)', report):
        if not Path(file).resolve().is_relative_to(core) and "numba" not in Path(file).parts:
            return f"{cause[:160]} ({Path(file).name}, line {line})"
    return cause[:160]

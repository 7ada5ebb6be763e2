"""Compiled loops on disk, and the reasons why others could not be compiled."""

import contextlib
import functools
import hashlib
import os
import pickle
import shutil
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

from tui_bandits.engine.compiler import source
from tui_bandits.engine.compiler.layout import Layout, checks_bounds, is_portable, layouts_in
from tui_bandits.files import stamps_of, write_text


class Entry:
    """A folder for each key: no stale hits, and no index shared between processes."""

    def __init__(self, layout: Layout, digest: str) -> None:
        self.layout = layout
        self.key = _short_digest(digest, checks_bounds(layout), _compiler_digest())
        root = os.environ.get("TUI_BANDITS_CACHE") or platformdirs.user_cache_path("tui-bandits")
        self.folder = Path(root, "kernels", self.key)

    @property
    def filled(self) -> bool:
        with contextlib.suppress(OSError):
            return any(self.folder.rglob("*.nbc"))
        return False

    def attach(self, dispatcher: Any) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with _numba_cache_in(self.folder):
            dispatcher._cache = (_BundledCache if is_portable(self.layout) else FunctionCache)(dispatcher.py_func)
            dispatcher._cache._cache_file.__class__ = _CheckedFile

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def refusal(self) -> str:
        return self._refusal_file.read_text("utf-8") if not self.filled and self._refusal_file.exists() else ""

    def refuse(self, reason: str) -> None:
        write_text(self._refusal_file, reason)

    @functools.cached_property
    def _refusal_file(self) -> Path:
        """A reason names a line, and may be a missing library, so it lasts until either could have changed."""
        functions = (function for part in layouts_in(self.layout) for function in source.functions_of(part.cls))
        lines = [(f.__code__.co_filename, f.__code__.co_firstlineno, f.__code__.co_linetable) for f in functions]
        libraries = stamps_of(Path(folder) for folder in sys.path if folder.endswith("-packages"))
        return self.folder / f"{_short_digest(lines, libraries)}.txt"


def _short_digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@functools.cache
def _compiler_digest() -> str:
    files = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(files + f"{numba.__version__} {np.__version__}".encode()).hexdigest()


@contextlib.contextmanager
def _numba_cache_in(folder: Path) -> Iterator[None]:
    before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        yield
    finally:
        numba.config.CACHE_DIR = before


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

"""Calling the compiled loop on a tree of components."""

import ctypes
import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from tui_bandits.api.component import Component, Floats
from tui_bandits.engine.compiler import source
from tui_bandits.engine.compiler.layout import Image, Layout, Slot, address_of, digest_of, is_portable

_kernels: dict[str, Any] = {}  # by digest: a kernel, or the reason that there is none
_NO_COPIES = np.zeros((0, 4), dtype=np.int64)
_bundled_digest = functools.cache(digest_of)


class Outgrown(Exception):
    """Compiled code met an integer that only Python can go on with."""


def _digest(layout: Layout) -> str:
    return _bundled_digest(layout) if is_portable(layout) else digest_of(layout)


def is_loaded(layout: Layout) -> bool:
    return _digest(layout) in _kernels


def is_cached(layout: Layout) -> bool:
    """Whether the loop is loaded or on disk. Asking imports Numba."""
    from tui_bandits.engine.compiler.cache import Entry

    return is_loaded(layout) or Entry(layout, _digest(layout)).filled


def kernel_for(layout: Layout) -> Any:
    """The compiled loop, or a string that says why there is none. Slow the first time."""
    digest = _digest(layout)
    if digest not in _kernels:
        from tui_bandits.engine.compiler.kernel import CannotCompile, build_kernel

        try:
            _kernels[digest] = build_kernel(layout, digest)
        except CannotCompile as error:
            _kernels[digest] = str(error)
    return _kernels[digest]


def why_interpreted(layout: Layout) -> str:
    """Load or build the compiled loop, and say why not if it cannot be."""
    kernel = kernel_for(layout)
    return kernel if isinstance(kernel, str) else ""


class Machine:
    """A root component, laid out for its kernel."""

    def __init__(self, root: Component) -> None:
        self.image = Image(root)
        self._arrays = [vars(slot.owner)[slot.field.name] for slot in self.image.arrays]
        self._first_words = self.image.words.copy()

    def play(self, kernel: Any, run: int, until: int) -> None:
        try:
            kernel(self.image.address, run, 1, until, _NO_COPIES)
        finally:
            self._write_back()

    def way_back(self, spared: Component) -> Callable[[], None]:
        """A function that returns the objects to their present state, but for the contents of `spared`'s arrays."""
        slots = self.image.numbers + self.image.arrays
        fields = [(vars(slot.owner), slot.field.name, vars(slot.owner)[slot.field.name]) for slot in slots]
        arrays = (
            array for slot, array in zip(self.image.arrays, self._arrays, strict=True) if slot.owner is not spared
        )
        copies = [(array, array.copy()) for array in arrays if array.flags.writeable]

        def go_back() -> None:
            for owner, name, value in fields:
                owner[name] = value
            for array, copy in copies:
                array[...] = copy

        return go_back

    def play_each(self, kernel: Any, runs: range, until: int, result: Floats, results: Floats) -> None:
        """Play each run from the present state, and copy the `result` that it leaves into a row of `results`."""
        changing = [array for array in self._arrays if array.flags.writeable and array is not result]
        saved = [(array, array.copy()) for array in [self.image.words, *changing] if array.size]
        keep = [address_of(results), address_of(result), result.nbytes, result.nbytes]
        rewind = [[address_of(array), address_of(copy), array.nbytes, 0] for array, copy in saved]
        rebound = [slot for slot in self.image.arrays if source.rebinds(type(slot.owner), slot.field.name)]
        if not rebound:
            kernel(self.image.address, runs[0], len(runs), until, np.array([keep, *rewind]))
            return
        for row, run in enumerate(runs):  # arrays that compiled code made must be freed between runs
            kernel(self.image.address, run, 1, until, _NO_COPIES)
            results[row] = result
            for slot in rebound:
                self._release(slot)
            for array, copy in saved:
                array[...] = copy

    def _write_back(self) -> None:
        self.image.write_back()
        words, replaced = self.image.words, []
        copies = {address_of(array): array for array in self._arrays}
        for slot in self.image.arrays:
            span = slice(slot.word, slot.word + slot.field.detail.ndim + 1)
            address, *shape = words[span].tolist()
            if [address, *shape] != self._first_words[span].tolist():  # compiled code gave it a new array
                if address not in copies or list(copies[address].shape) != shape:
                    dtype = np.dtype(slot.field.detail.dtype)
                    content = bytearray(ctypes.string_at(address, dtype.itemsize * math.prod(shape)))
                    copies[address] = np.frombuffer(content, dtype).reshape(shape)
                vars(slot.owner)[slot.field.name] = copies[address]
                replaced.append(slot)
        for slot in replaced:
            self._release(slot)

    def _release(self, slot: Slot) -> None:
        word = slot.word + slot.field.detail.ndim + 1
        if owner := int(self.image.words[word]):
            from numba.core.runtime import _nrt_python

            _nrt_python._MemInfo(owner)  # takes over the reference, and drops it
            self.image.words[word] = 0

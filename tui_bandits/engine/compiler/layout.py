"""Laying a tree of components out as one block of memory that compiled code can work on.

The Python objects stay the truth. Numbers are copied into the block and back; arrays are shared
by address. So a run can change between compiled and interpreted at any round.
"""

import functools
import hashlib
import struct
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

from tui_bandits.api.component import Component
from tui_bandits.engine.compiler import source

Kind = Literal["float", "int", "bool", "array", "constant", "inside", "shared", "list", "opaque"]
WORD = 8


class ArrayForm(NamedTuple):
    """An array's slot holds its address, then its shape, then the owner of compiled code's own array."""

    dtype: str
    ndim: int
    writable: bool


class Field(NamedTuple):
    name: str
    kind: Kind
    offset: int  # in words, from the start of its object
    detail: Any = None  # an ArrayForm, a Layout, a constant, or what an opaque field is


class Layout(NamedTuple):
    """All that compiled code assumes about an object."""

    cls: type
    fields: tuple[Field, ...]


def layouts_in(layout: Layout) -> Iterator[Layout]:
    yield layout
    for field in layout.fields:
        if isinstance(field.detail, Layout):
            yield from layouts_in(field.detail)


@functools.cache
def is_portable(layout: Layout) -> bool:
    """Bundled code keeps to scalar arithmetic, which gives the same bits compiled or interpreted."""
    return all(source.is_bundled(part.cls) for part in layouts_in(layout))


def checks_bounds(layout: Layout) -> bool:
    outside = (part.cls for part in layouts_in(layout) if not source.is_bundled(part.cls))
    return any(getattr(cls, "check_bounds", False) for cls in outside)


def digest_of(layout: Layout) -> str:
    fields = [(*f[:3], digest_of(f.detail) if isinstance(f.detail, Layout) else f.detail) for f in layout.fields]
    return hashlib.sha256(repr((source.class_digest(layout.cls), fields)).encode()).hexdigest()[:32]


class Slot(NamedTuple):
    owner: Component
    field: Field
    word: int


class Image:
    """The block of memory for `root` and all that it holds."""

    def __init__(self, root: Component, *, lists: bool = True) -> None:
        self.numbers: list[Slot] = []
        self.arrays: list[Slot] = []
        self._words: list[int] = []
        self._links: list[tuple[int, int]] = []  # (word, the word whose address it holds)
        self._placed: dict[int, tuple[Layout, int] | None] = {}
        self._lists: list[tuple[int, Any, Layout]] | None = [] if lists else None
        self.layout = self._place(root)
        if not all(self._place_items(*waiting) for waiting in self._lists or ()):
            vars(self).update(vars(Image(root, lists=False)))
            return
        self.words = np.array(self._words, dtype=np.int64)
        self.address = address_of(self.words)
        for word, target in self._links:
            self.words[word] = self.address + WORD * target

    def write_back(self) -> None:
        """Copy the numbers that compiled code has changed into the Python objects."""
        ints, floats = self.words.tolist(), self.words.view(np.float64).tolist()
        for owner, field, word in self.numbers:
            value = floats[word] if field.kind == "float" else ints[word]
            vars(owner)[field.name] = bool(value) if field.kind == "bool" else value

    def _place(self, owner: Component) -> Layout:
        start = len(self._words)
        self._placed[id(owner)] = None
        fields = []
        cls: type = type(owner)
        for name, value in sorted(vars(owner).items()):
            word = len(self._words)
            kind, detail = self._place_value(value)
            if kind in ("constant", "opaque") and name not in source.names_used_by(cls):
                kind, detail = "opaque", "text or other data"  # so that a new file's name compiles nothing anew
            fields.append(field := Field(name, kind, word - start, detail))
            if kind in ("float", "int", "bool"):
                self.numbers.append(Slot(owner, field, word))
            elif kind == "array":
                self.arrays.append(Slot(owner, field, word))
        layout = Layout(cls, tuple(fields))
        self._placed[id(owner)] = layout, start
        return layout

    def _place_value(self, value: Any) -> tuple[Kind, Any]:
        if isinstance(value, float | np.floating):
            self._words += struct.unpack("q", struct.pack("d", value))
            return "float", None
        if isinstance(value, int | np.integer | np.bool_) and -(2**63) <= int(value) < 2**63:
            self._words.append(int(value))
            return "bool" if isinstance(value, bool | np.bool_) else "int", None
        if type(value) is np.ndarray and value.dtype.kind in "bif" and value.ndim and value.flags.c_contiguous:
            self._words += [address_of(value), *value.shape, 0]
            return "array", ArrayForm(value.dtype.name, value.ndim, value.flags.writeable)
        if value is None or isinstance(value, str):
            return "constant", value
        if isinstance(value, Component):
            return self._place_component(value)
        if isinstance(value, list | tuple) and value and all(isinstance(item, Component) for item in value):
            return self._place_list(value)
        if type(value) is np.ndarray:
            what = f"{value.ndim}-d array of {value.dtype}" if value.flags.c_contiguous else "strided view"
            return "opaque", f"a {what}"
        return "opaque", f"a {type(value).__name__}"

    def _place_component(self, value: Component) -> tuple[Kind, Any]:
        if id(value) not in self._placed:
            return "inside", self._place(value)
        if (placed := self._placed[id(value)]) is None:
            return "opaque", "an object that holds this one"
        self._links.append((len(self._words), placed[1]))
        self._words.append(0)
        return "shared", placed[0]

    def _place_list(self, items: Any) -> tuple[Kind, Any]:
        """A length, a stride and an address. The items go last, so that no offset depends on their number."""
        if self._lists is None:
            return "opaque", "a list of objects that are unlike, or also held elsewhere"
        self._lists.append((len(self._words), items, layout := Image(items[0]).layout))
        self._words += [len(items), 0, 0]
        return "list", layout

    def _place_items(self, header: int, items: Any, layout: Layout) -> bool:
        start = len(self._words)
        alike = all(self._place_component(item) == ("inside", layout) for item in items)
        self._words[header + 1] = (len(self._words) - start) // len(items)
        self._links.append((header + 2, start))
        return alike


def address_of(array: np.ndarray[Any, Any]) -> int:
    return int(array.__array_interface__["data"][0])

"""The base of everything whose methods the engine may compile."""

import copy
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
AnyComponent = TypeVar("AnyComponent", bound="Component")
Method = TypeVar("Method", bound=Callable[..., Any])


class Component:
    """An object that compiled code can hold.

    Its fields may be numbers, NumPy arrays, text, other components and lists of components of one
    type. Fields of any other kind are fine while only `start` or `__init__` touches them. A
    read-only array is shared between checkpoints instead of copied.
    """


def rarely(method: Method) -> Method:
    """Mark a method that few rounds call, so that it stays out of the compiled loop's way."""
    method.rare = True  # type: ignore[attr-defined]
    return method


def for_start(method: Method) -> Method:
    """Mark a method that only `start` calls, so that the text which it reads is not compiled into the loop."""
    method.for_start = True  # type: ignore[attr-defined]
    return method


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A read-only, contiguous view of data that never changes during a run."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def components_in(root: Component) -> Iterator[Component]:
    """`root` and every component that it holds, each once."""
    seen, pending = set(), [root]
    while pending:
        if id(part := pending.pop()) not in seen:
            seen.add(id(part))
            yield part
            for value in vars(part).values():
                items = value if isinstance(value, list | tuple) else [value]
                pending += [item for item in items if isinstance(item, Component)]


def duplicate(original: AnyComponent, memo: dict[int, Any] | None = None) -> AnyComponent:
    """A deep copy that shares what never changes. `memo` is left mapping ids to their copies."""
    memo = {} if memo is None else memo
    for part in components_in(original):
        for name, value in vars(part).items():
            if name in ("scope", "written", "setting") or _is_frozen(value):
                memo[id(value)] = value
    return copy.deepcopy(original, memo)


def _is_frozen(value: Any) -> bool:
    return isinstance(value, np.ndarray) and not value.flags.writeable

"""Keeping NumPy's answers in outside code, where Numba's arrays would give others."""

import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numba.core import cgutils, errors, lowering, types
from numba.np import arrayobj


class ArrayGuards(lowering.Lower):  # type: ignore[misc]
    def init(self) -> None:
        super().init()
        self._stand_ins: dict[str, Any] = {}

    def loadvar(self, name: str) -> Any:
        return self._stand_ins[name] if name in self._stand_ins else super().loadvar(name)

    def lower_binop(self, result_type: Any, node: Any, operation: Any) -> Any:
        with self._writing(node.lhs, [node.rhs] if node.op == "inplace_binop" else []):
            return super().lower_binop(result_type, node, operation)

    def lower_call(self, result_type: Any, node: Any) -> Any:
        function = getattr(self.typeof(node.func.name), "typing_key", None)
        if isinstance(function, np.ufunc) and len(node.args) > function.nin:
            with self._writing(node.args[-1], node.args[: function.nin]):
                return super().lower_call(result_type, node)
        return super().lower_call(result_type, node)

    def lower_getitem(self, result_type: Any, node: Any, array: Any, index: Any, signature: Any) -> Any:
        self._check_mask(array, index)
        return super().lower_getitem(result_type, node, array, index, signature)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if self._is_mask(array, index) and self.typeof(index.name).ndim > 1:  # Numba fails with no word of why
            raise errors.TypingError("`a[mask]` is set through a mask of several axes; use np.where", loc=self.loc)
        self._check_mask(array, index)
        return super().lower_setitem(array, index, value, signature)

    @contextlib.contextmanager
    def _writing(self, target: Any, sources: list[Any]) -> Iterator[None]:
        """In `a += a.T`, NumPy reads all of the source before it writes any of the target."""
        arrays = {each.name: each for each in sources if self._are_arrays(target, each) and each.name != target.name}
        self._stand_ins = {name: self._apart(source, target) for name, source in arrays.items()}
        yield
        for name, value in self._stand_ins.items():
            self.decref(self.typeof(name), value)
        self._stand_ins = {}

    def _apart(self, source: Any, target: Any) -> Any:
        """A new reference to the source, or to a copy of it if writing the target may change it."""
        builder, kind, value = self.builder, self.typeof(source.name), self.loadvar(source.name)
        read, written = self._extent(source), self._extent(target)
        overlaps = arrayobj.extents_may_overlap(self.context, builder, *read, *written)
        if kind == self.typeof(target.name) and kind.layout == "C":  # item onto the same item needs no copy
            differs = (builder.icmp_unsigned("!=", *ends) for ends in zip(read, written, strict=True))
            overlaps = builder.and_(overlaps, builder.or_(*differs))
        result = cgutils.alloca_once_value(builder, value)
        with builder.if_else(overlaps, likely=False) as (copying, sharing):
            with copying:
                copied = kind.copy(layout="F" if kind.layout == "F" else "C")
                builder.store(arrayobj._array_copy(self.context, builder, copied(kind), [value]), result)
            with sharing:
                self.incref(kind, value)
        return builder.load(result)

    def _check_mask(self, array: Any, index: Any) -> None:
        if self._is_mask(array, index):
            shapes = (cgutils.unpack_tuple(self.builder, self._struct(each).shape) for each in (array, index))
            for lengths in zip(*shapes, strict=False):
                with cgutils.if_unlikely(self.builder, self.builder.icmp_signed("!=", *lengths)):
                    self.return_exception(IndexError, ("the mask's shape is not the array's",), loc=self.loc)

    def _is_mask(self, array: Any, index: Any) -> bool:
        return self._are_arrays(array, index) and self.typeof(index.name).dtype == types.boolean

    def _are_arrays(self, *variables: Any) -> bool:
        return all(isinstance(self.typeof(each.name), types.Array) for each in variables)

    def _struct(self, array: Any) -> Any:
        return self.context.make_array(self.typeof(array.name))(self.context, self.builder, self.loadvar(array.name))

    def _extent(self, array: Any) -> Any:
        struct, kind = self._struct(array), self.typeof(array.name)
        shape, strides = (cgutils.unpack_tuple(self.builder, part) for part in (struct.shape, struct.strides))
        return arrayobj.get_array_memory_extents(self.context, self.builder, kind, struct, shape, strides, struct.data)

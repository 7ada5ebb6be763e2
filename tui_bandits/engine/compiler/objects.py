"""Teaching Numba to read and write the fields of a component laid out by `layout.Image`."""

import functools
import operator
from types import FunctionType
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, errors, imputils, types, typing
from numba.core.datamodel import models
from numba.core.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    register_model,
)
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.np import arrayobj, numpy_support

from tui_bandits.engine.compiler import source
from tui_bandits.engine.compiler.calls import TYPING, call_template, compiled, constant_type, emit_call
from tui_bandits.engine.compiler.layout import Field, Layout, digest_of

I64 = ir.IntType(64)
_NUMBERS = {"float": types.float64, "int": types.int64, "bool": types.boolean}
_MISSING = object()


class ObjectType(types.Type):  # type: ignore[misc]
    """A pointer to an object's words. It owns nothing, so passing one around is free."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.fields = {field.name: field for field in layout.fields}
        super().__init__(f"{layout.cls.__name__}_{digest_of(layout)[:12]}")

    @property
    def key(self) -> Any:
        return self.name, self.layout

    def member(self, name: str) -> Any:
        """What the class offers under `name`."""
        depth = 0
        if name.startswith(source.SUPER):
            digits, _, name = name.removeprefix(source.SUPER).partition("_")
            depth = int(digits)
        return next((vars(base)[name] for base in self.layout.cls.__mro__[depth:] if name in vars(base)), _MISSING)

    def rebinds(self, name: str) -> bool:
        return source.rebinds(self.layout.cls, name)


class ListType(types.Type):  # type: ignore[misc]
    def __init__(self, item: ObjectType) -> None:
        self.item = item
        super().__init__(f"ListOf{item}")

    @property
    def key(self) -> Any:
        return self.item


object_type = functools.cache(ObjectType)


@register_model(ObjectType)
@register_model(ListType)
class _Pointer(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, I64.as_pointer())


def _field_type(field: Field) -> Any:
    match field.kind:
        case "array":
            dtype = numpy_support.from_dtype(np.dtype(field.detail.dtype))
            return types.Array(dtype, field.detail.ndim, "C", readonly=not field.detail.writable)
        case "constant":
            return TYPING.resolve_value_type(field.detail)
        case "inside" | "shared":
            return object_type(field.detail)
        case "list":
            return ListType(object_type(field.detail))
        case "opaque":
            raise errors.TypingError(f"`{field.name}` is {field.detail}, not a number or a plain NumPy array")
    return _NUMBERS[field.kind]


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = ObjectType

    def generic_resolve(self, owner: ObjectType, name: str) -> Any:
        cls: Any = owner.layout.cls
        if (cls.__setattr__, cls.__getattribute__) != (object.__setattr__, object.__getattribute__):
            raise errors.TypingError(f"`{cls.__name__}` has its own `__setattr__` or `__getattribute__`")
        if name in owner.fields:
            return _field_type(owner.fields[name])
        member = owner.member(name)
        if member is _MISSING:
            raise errors.TypingError(f"`{name}` is not set in {cls.__name__}.start")
        if isinstance(member, FunctionType):
            method = source.without_super(member, cls)
            return types.BoundFunction(call_template(method, owner), owner)
        if isinstance(member, staticmethod):
            return types.Function(call_template(member.__func__))
        if isinstance(member, property):
            return compiled(member.fget, (owner,)).signature.return_type
        if isinstance(member, classmethod):
            raise errors.TypingError(f"`{name}` is a classmethod; make it a plain or a static method")
        return constant_type(member)


def _word(builder: Any, pointer: Any, offset: int, llvm_type: Any = I64) -> Any:
    return builder.bitcast(builder.gep(pointer, [I64(offset)], inbounds=True), llvm_type.as_pointer())


def _load(builder: Any, pointer: Any, offset: int, llvm_type: Any, *, fixed: bool) -> Any:
    value = builder.load(_word(builder, pointer, offset, llvm_type))
    if fixed:  # lets LLVM keep it in a register across stores
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


@lower_getattr_generic(ObjectType)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, owner: ObjectType, pointer: Any, name: str) -> Any:
    if name not in owner.fields:
        member = owner.member(name)
        if isinstance(member, staticmethod):
            return context.get_dummy_value()
        if isinstance(member, property):
            return emit_call(context, builder, compiled(member.fget, (owner,)), [pointer])
        return context.get_constant_generic(builder, constant_type(member), member)
    field = owner.fields[name]
    numba_type = _field_type(field)
    match field.kind:
        case "constant":
            return context.get_constant_generic(builder, numba_type, field.detail)
        case "inside" | "list":
            return _word(builder, pointer, field.offset)
        case "shared":
            return _load(builder, pointer, field.offset, I64.as_pointer(), fixed=True)
        case "array":
            array = _get_array(context, builder, _word(builder, pointer, field.offset), numba_type, owner.rebinds(name))
            return imputils.impl_ret_borrowed(context, builder, numba_type, array)
        case "bool":
            return builder.trunc(builder.load(_word(builder, pointer, field.offset)), cgutils.bool_t)
    return builder.load(_word(builder, pointer, field.offset, context.get_value_type(numba_type)))


def _get_array(context: Any, builder: Any, slot: Any, array_type: Any, rebound: bool) -> Any:
    array = context.make_array(array_type)(context, builder)
    shape = [_load(builder, slot, 1 + axis, I64, fixed=not rebound) for axis in range(array_type.ndim)]
    strides = [I64(context.get_abi_sizeof(context.get_data_type(array_type.dtype)))]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    # Without an owner there is no reference count to keep, which is most of the speed.
    owner = _load(builder, slot, 1 + len(shape), array.meminfo.type, fixed=False) if rebound else None
    data = _load(builder, slot, 0, array.data.type, fixed=not rebound)
    arrayobj.populate_array(array, data, shape, strides, strides[-1], owner)
    return array._getvalue()


@lower_setattr_generic(ObjectType)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (owner, numba_type), (pointer, value) = signature.args, values
    field = owner.fields.get(name)
    if field and field.kind in _NUMBERS:
        word = builder.zext(value, I64) if field.kind == "bool" else value
        builder.store(word, _word(builder, pointer, field.offset, word.type))
    elif field and field.kind == "array" and owner.rebinds(name):
        slot = _word(builder, pointer, field.offset)
        context.nrt.incref(builder, numba_type, value)
        context.nrt.decref(builder, numba_type, _get_array(context, builder, slot, numba_type, rebound=True))
        array = context.make_array(numba_type)(context, builder, value)
        for offset, word in enumerate([array.data, *cgutils.unpack_tuple(builder, array.shape), array.meminfo]):
            builder.store(word, _word(builder, slot, offset, word.type))
    else:
        raise errors.TypingError(f"`{name}` is replaced during a round; create it once, in `start`")


@lower_builtin(operator.is_, ObjectType, ObjectType)  # type: ignore[untyped-decorator]
def _is(_context: Any, builder: Any, signature: Any, values: Any) -> Any:
    same_type = signature.args[0] == signature.args[1]
    return builder.icmp_unsigned("==", *values) if same_type else cgutils.false_bit


@infer_global(operator.getitem)
class _Item(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, _keywords: Any) -> Any:
        if isinstance(args[0], ListType) and isinstance(args[1], types.Integer):
            return typing.signature(args[0].item, args[0], types.int64)
        return None


@infer_global(len)
class _Length(AbstractTemplate):  # type: ignore[misc]
    def generic(self, args: Any, _keywords: Any) -> Any:
        return typing.signature(types.int64, *args) if isinstance(args[0], ListType) else None


@lower_builtin(len, ListType)  # type: ignore[untyped-decorator]
def _length(_context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    return _load(builder, values[0], 0, I64, fixed=True)


@lower_builtin(operator.getitem, ListType, types.int64)  # type: ignore[untyped-decorator]
def _item(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
    header, index = values
    length, stride = (_load(builder, header, word, I64, fixed=True) for word in (0, 1))
    index = builder.select(cgutils.is_neg_int(builder, index), builder.add(index, length), index)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, length)):
        context.call_conv.return_user_exc(builder, IndexError, ("list index out of range",))
    return builder.gep(_load(builder, header, 2, I64.as_pointer(), fixed=True), [builder.mul(index, stride)])

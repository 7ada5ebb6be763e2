"""Finding all the code that goes into a compiled loop, and a digest that changes when any of it does."""

import ast
import dis
import functools
import hashlib
import inspect
import itertools
import sys
import textwrap
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_NEVER_COMPILED = {"__init__", "__init_subclass__", "start", "narrate", "params_in_force"}
_OURS = ("tui_bandits", "tui_bandits_plugins")


def is_bundled(code: type | FunctionType) -> bool:
    module = code.__module__ if isinstance(code, type) else code.__globals__.get("__name__", "")
    return module.partition(".")[0] in _OURS


@functools.cache
def methods_of(cls: type) -> tuple[FunctionType, ...]:
    members = [item for base in cls.__mro__ for item in vars(base).items() if item[0] not in _NEVER_COMPILED]
    functions = (getattr(member, "fget", getattr(member, "__func__", member)) for _, member in members)
    return tuple(each for each in functions if isinstance(each, FunctionType) and not hasattr(each, "for_start"))


@functools.cache
def _assigned_by(cls: type) -> frozenset[str]:
    return frozenset(
        step.argval
        for method in methods_of(cls)
        for owner, step in itertools.pairwise(dis.get_instructions(method))
        if step.opname == "STORE_ATTR" and not _loads_another_object(owner, method)
    )


def _loads_another_object(step: dis.Instruction, method: FunctionType) -> bool:
    local = step.argval[-1] if isinstance(step.argval, tuple) and step.argval else step.argval
    return step.opname == "LOAD_ATTR" or ("LOAD_FAST" in step.opname and local != method.__code__.co_varnames[0])


def rebinds(cls: type, name: str) -> bool:
    """Whether a method that may be compiled assigns this attribute of `self`."""
    return name in _assigned_by(cls)


def names_in(code: CodeType) -> list[str]:
    inner = (name for const in code.co_consts if isinstance(const, CodeType) for name in names_in(const))
    return [*code.co_names, *inner]


def _references(function: FunctionType) -> Iterator[Any]:
    """The globals, module attributes, defaults and closed-over values that a function may read."""
    names = names_in(function.__code__)
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    for value in values:  # grows as modules are opened
        if isinstance(value, ModuleType) and _is_plugin_code(value.__name__, function):
            inside = [vars(value)[name] for name in names if name in vars(value)]
            values += [item for item in inside if not any(item is seen for seen in values)]
    yield from values
    yield from function.__defaults__ or ()
    yield from (function.__kwdefaults__ or {}).values()
    yield from (cell.cell_contents for cell in function.__closure__ or ())


def _is_plugin_code(module: str | None, referrer: FunctionType) -> bool:
    """Libraries are left to Numba, which either knows a function of theirs or refuses it."""
    package = (module or "").partition(".")[0]
    if package in (*_OURS, (referrer.__module__ or "").partition(".")[0]):
        return True
    file = getattr(sys.modules.get(module or ""), "__file__", None) or ""
    return package not in sys.stdlib_module_names and "-packages" not in file


@functools.cache
def functions_of(cls: type) -> tuple[FunctionType, ...]:
    """The class's methods, then every plain function that they call, however indirectly."""
    found = list(methods_of(cls))
    for function in found:  # grows as callees are found
        callees = function.registry.values() if hasattr(function, "registry") else _references(function)
        for callee in (getattr(value, "py_func", value) for value in callees):
            if isinstance(callee, FunctionType) and callee not in found:
                found += [callee] if _is_plugin_code(callee.__module__, function) else []
    return tuple(found)


def _describe(value: Any) -> Any:
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, value.co_varnames, _describe(value.co_consts)
    if isinstance(value, tuple):
        return [_describe(item) for item in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray):
        return value.dtype.name, value.shape, hashlib.sha256(value.tobytes()).hexdigest()
    if value is None or isinstance(value, int | float | complex | str | bytes | np.generic):
        return repr(value)
    name = getattr(value, "__name__", None)
    return str(getattr(value, "__module__", "")), name if isinstance(name, str) else type(value).__name__


def _class_digest(cls: type) -> str:
    constants = [
        (name, _describe(value))
        for base in cls.__mro__[:-1]
        for name, value in vars(base).items()
        if not name.startswith("__")
    ]
    code = [
        (_describe(function.__code__), hasattr(function, "rare"), _describe(tuple(_references(function))))
        for function in functions_of(cls)
    ]
    return hashlib.sha256(repr((cls.__qualname__, constants, code)).encode()).hexdigest()


_bundled_digest = functools.cache(_class_digest)


def class_digest(cls: type) -> str:
    """Covers bytecode and the values that it reads, so it follows edits to imported files too.

    Not cached for outside code, whose globals a script may change between runs.
    """
    return _bundled_digest(cls) if is_bundled(cls) else _class_digest(cls)


@functools.cache
def names_used_by(cls: type) -> frozenset[str]:
    """All that a round may read. A private method counts only if one that counts names it, not just `start`."""
    private = [method for method in methods_of(cls) if method.__name__.startswith("_")]
    counted = [function for function in functions_of(cls) if function not in private]
    for function in counted:  # grows as private methods are named
        names = names_in(function.__code__)
        counted += [method for method in private if method not in counted and _is_named(method, names)]
    return frozenset(name for function in counted for name in names_in(function.__code__))


def _is_named(method: FunctionType, names: list[str]) -> bool:
    return any(name.endswith(method.__name__) for name in names)  # Python puts the class's name before a `__name`


SUPER = "_super_"


class _SuperCalls(ast.NodeTransformer):
    def __init__(self, receiver: str, depth: int) -> None:
        self.receiver, self.depth = receiver, depth

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        match node.value:
            case ast.Call(ast.Name("super"), []):
                node.value = ast.copy_location(ast.Name(self.receiver, ast.Load()), node)
                node.attr = f"{SUPER}{self.depth}_{node.attr}"
        return self.generic_visit(node)


@functools.cache
def without_super(method: FunctionType, cls: type) -> FunctionType:
    """Numba has no `super()`. Turn `super().f` into `self._super_N_f`: f, from the Nth base on."""
    code = method.__code__
    if "super" not in code.co_names or code.co_freevars != ("__class__",) or not method.__closure__:
        return method
    tree = ast.parse(textwrap.dedent(inspect.getsource(method)))
    ast.increment_lineno(tree, code.co_firstlineno - 1)
    depth = cls.__mro__.index(method.__closure__[0].cell_contents) + 1
    module = compile(_SuperCalls(code.co_varnames[0], depth).visit(tree), code.co_filename, "exec")
    body = next(const for const in module.co_consts if isinstance(const, CodeType))
    rewritten = FunctionType(body, method.__globals__, method.__name__, method.__defaults__)
    rewritten.__kwdefaults__ = method.__kwdefaults__
    vars(rewritten).update(vars(method))
    return rewritten

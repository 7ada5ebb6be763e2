"""Numba's pipeline, with some steps added, and without those that bundled code has no use for."""

from collections.abc import Callable
from typing import Any

from numba.core import analysis, compiler, errors, ir, ir_utils, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NativeLowering, NopythonTypeInference, PreLowerStripPhis
from numba.core.untyped_passes import IRProcessing

from tui_bandits.engine.compiler.integers import GuardedLowering
from tui_bandits.engine.compiler.layout import is_portable
from tui_bandits.engine.compiler.source import is_bundled

_FOR_SCALAR_CODE = {
    *("translate_bytecode", "fixup_args", "ir_processing", "generic_rewrites", "reconstruct_ssa"),
    *("nopython_type_inference", "strip_phis"),
    *("ir_legalization", "annotate_types", "native_lowering", "nopython_backend"),
}


def _pass(step: Callable[[Any], None]) -> Any:
    class Pass(FunctionPass):  # type: ignore[misc]
        _name = f"tui_bandits{step.__name__}"

        def __init__(self) -> None:
            FunctionPass.__init__(self)

        def run_pass(self, state: Any) -> bool:
            step(state)
            return False

    return register_pass(mutates_CFG=False, analysis_only=False)(Pass)


@_pass
def _follow_constants(state: Any) -> None:
    """A field that is text or None never changes, so a branch that it rules out is not compiled."""
    code, found = state.func_ir, False
    for block in code.blocks.values():
        for step in block.find_insts(ir.Assign):
            if getattr(step.value, "op", "") == "getattr":
                owner = ir_utils.guard(ir_utils.get_definition, code, step.value.value)
                fields = getattr(state.args[owner.index], "fields", {}) if isinstance(owner, ir.Arg) else {}
                if getattr(field := fields.get(step.value.attr), "kind", "") == "constant":
                    step.value, found = ir.Const(field and field.detail, step.loc), True
    if found:
        code._definitions = ir_utils.build_definitions(code.blocks)
        analysis.dead_branch_prune(code, state.args)
        code._definitions = ir_utils.build_definitions(code.blocks)


@_pass
def _refuse_lossy_stores(state: Any) -> None:
    """Numba would silently round a float that is stored in a field which started as an int."""
    for block in state.func_ir.blocks.values():
        for store in block.find_insts(ir.SetAttr):
            field, value = state.calltypes[store].args[1], state.typemap[store.value.name]
            if isinstance(field, types.NoneType | types.UnicodeType):
                problem = "is None or text, and is changed in a round; keep a number there, such as -1 for none"
                raise errors.TypingError(f"`{store.attr}` {problem}", loc=store.loc)
            if isinstance(field, types.Array) and getattr(value, "dtype", None) != field.dtype:
                raise errors.TypingError(f"`{store.attr}` changes the type of its items", loc=store.loc)
            if _width(value) > _width(field):
                fix = "0.0" if isinstance(value, types.Float) else "0"
                raise errors.TypingError(f"`{store.attr}` changes type; start it as {fix}", loc=store.loc)


def _width(numba_type: Any) -> int:
    return 2 * isinstance(numba_type, types.Float) + isinstance(numba_type, types.Integer)


@_pass
def _drop_negative_indexing(state: Any) -> None:
    """Bundled code never counts from an array's end, so it need not test every index's sign."""
    for node, call in state.calltypes.items():
        indexes = isinstance(node, ir.SetItem) or getattr(node, "op", "") == "getitem"
        if indexes and call and isinstance(call.args[0], types.Array):
            array, index, *value = call.args
            dict.__setitem__(state.calltypes, node, call.replace(args=(array, _unsigned(index), *value)))


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.UniTuple):
        return types.UniTuple(_unsigned(index.dtype), index.count)
    return types.uint64 if index == types.int64 else index


@_pass
def _drop_reference_counts(state: Any) -> None:
    """Bundled code makes no arrays. If it is handed none either, none of those that it sees has an owner."""
    calls = (call for node, call in state.calltypes.items() if getattr(node, "op", "") == "call")
    if all(map(_owns_nothing, [*state.args, *(call.return_type for call in calls)])):
        state.targetctx.enable_nrt = False


def _owns_nothing(numba_type: Any) -> bool:
    if hasattr(numba_type, "fields"):
        return is_portable(numba_type.layout)
    return isinstance(numba_type, types.Number | types.Boolean | types.NoneType | types.RangeType)


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        if is_bundled(self.state.func_id.func):
            passes.passes = [(step, about) for step, about in passes.passes if step.name() in _FOR_SCALAR_CODE]
            passes.add_pass_after(_drop_negative_indexing, PreLowerStripPhis)
            passes.add_pass_after(_drop_reference_counts, PreLowerStripPhis)
        else:
            passes.passes = [(GuardedLowering if step is NativeLowering else step, _) for step, _ in passes.passes]
        passes.add_pass_after(_follow_constants, IRProcessing)
        passes.add_pass_after(_refuse_lossy_stores, NopythonTypeInference)
        passes.finalize()
        return [passes]

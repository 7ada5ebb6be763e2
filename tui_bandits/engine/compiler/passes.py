"""Numba's pipeline, with some steps added, and without those that bundled code has no use for."""

from collections.abc import Callable
from typing import Any

from numba.core import analysis, compiler, ir, ir_utils, types
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.typed_passes import NativeLowering, NopythonTypeInference, PreLowerStripPhis
from numba.core.untyped_passes import IRProcessing

from tui_bandits.engine.compiler import refusals, unset
from tui_bandits.engine.compiler.arrays import ArrayGuards
from tui_bandits.engine.compiler.integers import IntegerGuards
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


class _Guards(IntegerGuards, ArrayGuards):
    pass


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(NativeLowering):  # type: ignore[misc]
    _name = "tui_bandits_guarded_lowering"
    lowering_class = _Guards


_FOR_ALL_CODE = {_follow_constants: IRProcessing, _pass(refusals.of_lossy_fields): NopythonTypeInference}
_FOR_BUNDLED_CODE = {_drop_negative_indexing: PreLowerStripPhis, _drop_reference_counts: PreLowerStripPhis}
_FOR_OUTSIDE_CODE = {
    _pass(unset.check_variables): IRProcessing,
    _pass(refusals.of_inner_keywords): IRProcessing,
    _pass(refusals.of_lossy_items): NopythonTypeInference,
    _pass(refusals.of_lossy_clips): NopythonTypeInference,
    _pass(refusals.of_ambiguous_flags): NopythonTypeInference,
}


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        if bundled := is_bundled(self.state.func_id.func):
            passes.passes = [(step, about) for step, about in passes.passes if step.name() in _FOR_SCALAR_CODE]
        else:
            passes.passes = [(_GuardedLowering if step is NativeLowering else step, _) for step, _ in passes.passes]
        # Of two steps at one place the later runs first, so constants are followed before anything is checked.
        for step, after in ((_FOR_BUNDLED_CODE if bundled else _FOR_OUTSIDE_CODE) | _FOR_ALL_CODE).items():
            passes.add_pass_after(step, after)
        passes.finalize()
        return [passes]

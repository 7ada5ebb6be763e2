"""Numba's pipeline, with two steps added."""

from typing import Any

from numba.core import compiler, errors, ir, types
from numba.core.compiler_machinery import AnalysisPass, FunctionPass, register_pass
from numba.core.typed_passes import NopythonTypeInference, PreLowerStripPhis

from tui_bandits.engine.compiler.source import is_bundled


@register_pass(mutates_CFG=False, analysis_only=True)
class _RefuseLossyStores(AnalysisPass):  # type: ignore[misc]
    """Numba would silently round a float that is stored in a field which started as an int."""

    _name = "tui_bandits_refuse_lossy_stores"

    def __init__(self) -> None:
        AnalysisPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            for store in block.find_insts(ir.SetAttr):
                field, value = state.calltypes[store].args[1], state.typemap[store.value.name]
                if isinstance(field, types.Array) and getattr(value, "dtype", None) != field.dtype:
                    raise errors.TypingError(f"`{store.attr}` changes the type of its items", loc=store.loc)
                if _width(value) > _width(field):
                    fix = "0.0" if isinstance(value, types.Float) else "0"
                    raise errors.TypingError(f"`{store.attr}` changes type; start it as {fix}", loc=store.loc)
        return False


def _width(numba_type: Any) -> int:
    return 2 * isinstance(numba_type, types.Float) + isinstance(numba_type, types.Integer)


@register_pass(mutates_CFG=False, analysis_only=False)
class _DropNegativeIndexing(FunctionPass):  # type: ignore[misc]
    """Bundled code never counts from an array's end, so it need not test every index's sign."""

    _name = "tui_bandits_drop_negative_indexing"

    def __init__(self) -> None:
        FunctionPass.__init__(self)

    def run_pass(self, state: Any) -> bool:
        if is_bundled(state.func_id.func):
            for node, call in state.calltypes.items():
                indexes = isinstance(node, ir.SetItem) or getattr(node, "op", "") == "getitem"
                if indexes and call and isinstance(call.args[0], types.Array):
                    dict.__setitem__(
                        state.calltypes,
                        node,
                        call.replace(args=(call.args[0], _unsigned(call.args[1]), *call.args[2:])),
                    )
        return False


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.UniTuple):
        return types.UniTuple(_unsigned(index.dtype), index.count)
    return types.uint64 if index == types.int64 else index


class Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_RefuseLossyStores, NopythonTypeInference)
        passes.add_pass_after(_DropNegativeIndexing, PreLowerStripPhis)
        passes.finalize()
        return [passes]

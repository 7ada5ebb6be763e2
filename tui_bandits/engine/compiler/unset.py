"""Stopping outside code where it reads a variable that was never set. Numba would read 0."""

import dis
from typing import Any

from numba.core import analysis, cgutils, ir, ir_utils, types
from numba.core.extending import intrinsic


def check_variables(state: Any) -> None:
    """Each variable that may be unset gets a flag, which is tested wherever it is read."""
    blocks = state.func_ir.blocks
    entry = blocks[min(blocks)]
    flags = {name: entry.scope.redefine("is.set", entry.loc) for name in _maybe_unset(state.func_ir)}
    if not flags:
        return
    for block in blocks.values():
        steps, block.body = block.body, []
        for step in steps:
            assigned = step.target if isinstance(step, ir.Assign) else None
            for used in step.list_vars():
                if used.name in flags and used is not assigned:
                    block.body += _requiring(flags[used.name], block.scope, step.loc)
            block.body.append(step)
            if assigned and assigned.name in flags:
                block.body.append(ir.Assign(ir.Const(True, step.loc), flags[assigned.name], step.loc))
    entry.body[:0] = [ir.Assign(ir.Const(False, entry.loc), flag, entry.loc) for flag in flags.values()]
    state.func_ir._definitions = ir_utils.build_definitions(blocks)


def _maybe_unset(code: Any) -> list[str]:
    uses, sets = analysis.compute_use_defs(code.blocks)

    def is_read_first(name: str) -> bool:
        reached = [min(code.blocks)]
        for label in reached:  # grows along the paths that do not set it
            if name not in sets[label]:
                reached += [after for after in code.blocks[label].terminator.get_targets() if after not in reached]
        return any(name in uses[label] for label in reached)

    # A closure, and from Python 3.12 a comprehension, may take hold of a variable without reading it.
    bytecode = code.func_id.code
    saved = (step.argval for step in dis.get_instructions(bytecode) if step.opname == "LOAD_FAST_AND_CLEAR")
    plain = set(bytecode.co_varnames) - {*bytecode.co_cellvars, *saved}
    names = sorted(set().union(*uses.values()))
    return [name for name in names if name.partition(".")[0] in plain and is_read_first(name)]


def _requiring(flag: Any, scope: Any, loc: Any) -> list[Any]:
    function = scope.make_temp(loc)
    return [
        ir.Assign(ir.Global("require", _require, loc), function, loc),
        ir.Assign(ir.Expr.call(function, [flag], (), loc), scope.make_temp(loc), loc),
    ]


@intrinsic  # type: ignore[untyped-decorator]
def _require(_typing: Any, is_set: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        with cgutils.if_unlikely(builder, builder.not_(values[0])):
            context.call_conv.return_user_exc(builder, UnboundLocalError, ("a variable is read before it is set",))
        return context.get_dummy_value()

    return types.none(types.boolean), emit

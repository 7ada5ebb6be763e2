"""Many runs of a match, keeping only the running sums at chosen rounds."""

from collections.abc import Callable

import numpy as np

from tui_bandits.api.component import Ints
from tui_bandits.api.record import Record
from tui_bandits.engine.compiler.machine import Machine
from tui_bandits.engine.match import Playable
from tui_bandits.engine.run import Mode, Run


def play_runs(
    match: Playable,
    numbers: range,
    marks: Ints,
    *,
    hindsight: bool = False,
    averaged: bool = False,
    mode: Mode = "auto",
    pulse: Callable[[int], None] | None = None,
) -> Record:
    """The sums of each run at each of `marks`, run after run along the record's time axis.

    `pulse` is told of rounds as they are played, and may raise to stop.
    """
    first = Run(match, numbers[0], mode=mode, hindsight=hindsight, averaged=averaged)
    until = int(marks[-1])
    shared = first.copy()
    shared.game.tape = taped = shared.sums_tape(marks)
    cells = np.empty((len(numbers), *taped.cells.shape))

    def alone(number: int) -> None:
        if match.varies_by_run:
            run = Run(match, number, mode=first.mode, hindsight=hindsight, averaged=averaged)
        else:
            run = first.copy()
            run.number = number
        run.game.tape = own = run.sums_tape(marks)
        run.skip(until, pulse)
        cells[number - numbers[0]] = own.cells

    machine = Machine(shared.game)
    kernel = mode != "interpreted" and first.kernel(machine, until * len(numbers))
    if not kernel or match.varies_by_run or until > first.call_size:
        for number in numbers:
            alone(number)
    else:  # short runs: rewinding one block of memory costs far less than building a game
        for start in range(0, len(numbers), stride := first.call_size // until):
            some = numbers[start : start + stride]
            try:
                machine.play_each(kernel, some, until, taped.cells, cells[start:])
            except Exception:
                for number in some:
                    alone(number)  # one fails again, and says where
                raise
            if pulse:
                pulse(len(some) * until)
    by_column = cells[..., : len(marks)].transpose(1, 0, 2)
    return first.read(by_column.reshape(len(by_column), -1), first.sum_columns)

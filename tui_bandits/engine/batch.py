"""Many runs of a match, keeping only the running sums at chosen rounds."""

from collections.abc import Callable

import numpy as np

from tui_bandits.api.component import Floats, Ints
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
    cells = np.empty((len(numbers), *first.sums_tape(marks).cells.shape))
    done = _play_together(first, numbers, marks, cells, pulse)
    for number in numbers[done:]:
        if match.varies_by_run:
            run = Run(match, number, mode=first.mode, hindsight=hindsight, averaged=averaged)
        else:
            run = first.copy()
            run.number = number
        run.game.tape = own = run.sums_tape(marks)
        run.skip(until, pulse)
        cells[number - numbers[0]] = own.cells
    by_column = cells[..., : len(marks)].transpose(1, 0, 2)
    return first.read(by_column.reshape(len(by_column), -1), first.sum_columns)


def _play_together(first: Run, numbers: range, marks: Ints, cells: Floats, pulse: Callable[[int], None] | None) -> int:
    """Short runs, by rewinding one block of memory, which costs far less than building a game. Says how many."""
    shared, until = first.copy(), int(marks[-1])
    shared.game.tape = taped = shared.sums_tape(marks)
    machine = Machine(shared.game)
    kernel = first.mode != "interpreted" and first.kernel(machine, until * len(numbers))
    if not kernel or first.match.varies_by_run or until > first.call_size:
        return 0
    for start in range(0, len(numbers), stride := first.call_size // until):
        some = numbers[start : start + stride]
        try:
            machine.play_each(kernel, some, until, taped.cells, cells[start:])
        except Exception:  # played alone, a run says where it fails, or goes on in Python
            return start
        if pulse:
            pulse(len(some) * until)
    return len(numbers)

"""Columns that share a width: the least needed are left out, and pictures take what is spare."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tui_bandits.ui.drawing.pen import Line, Pen, width_of

LUXURY = 5
"""A column with this `need` or more is left out rather than cramp a picture."""
_COMFORT = 10


@dataclass
class Column:
    heading: Line
    cells: list[Line]
    need: int = 0  # the higher, the sooner it is left out
    right: bool = True
    least: int = 0  # room for the cells to grow in, so that the columns do not jitter
    picture: Callable[[int, int], Line] | None = None  # (row, width), drawn before the cell
    least_picture: int = 4
    stretch: int = 0  # its part of the spare width

    def __post_init__(self) -> None:
        self.cell_width = max([self.least, *map(width_of, self.cells)])
        self.width = max(width_of(self.heading), self.cell_width + (self.least_picture + 1 if self.picture else 0))

    def cell(self, pen: Pen, row: int) -> Line:
        if self.picture is None:
            return pen.fit(self.cells[row], self.width, right=self.right)
        room = self.width - self.cell_width - 1
        return [*pen.fit(self.cells[row], self.cell_width, right=True), pen(" "), *self.picture(row, room)]


def fitting(columns: Sequence[Column], width: int) -> list[Column]:
    kept = list(columns)
    while len(kept) > 1:
        dropped = max(reversed(kept), key=lambda column: column.need)
        comfort = sum(_COMFORT for column in kept if column.picture) if dropped.need >= LUXURY else 0
        if sum(column.width + 1 for column in kept) - 1 + comfort <= width:
            break
        kept = [column for column in kept if column is not dropped]
    return kept


def draw_table(pen: Pen, columns: Sequence[Column], width: int) -> list[Line]:
    """The heading, then a line for each row."""
    spare, gaps = width - sum(column.width for column in columns), max(1, len(columns) - 1)
    stretch = sum(column.stretch for column in columns)
    gap = max(1, min(3, (spare + 2 * gaps) // (2 * gaps + stretch // 2) if stretch else spare // gaps))
    for column in columns:
        column.width += max(0, spare - gap * gaps) * column.stretch // max(1, stretch)
    rows = [[pen.fit(column.heading, column.width, right=column.right and not column.picture) for column in columns]]
    rows += [[column.cell(pen, row) for column in columns] for row in range(len(columns[0].cells))]
    space = pen(" " * gap)
    return [pen.fit([part for cell in row for part in (space, *cell)][1:], width) for row in rows]

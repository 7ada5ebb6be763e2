"""Line charts in Braille dots, with bands, log axes and a label at the end of each line."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tui_bandits.api.component import Flags, Floats, Ints
from tui_bandits.ui.drawing.axis import Axis, Range
from tui_bandits.ui.drawing.numbers import tick
from tui_bandits.ui.drawing.pen import Colour, Line, Pen, width_of

_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]])  # the bit of each dot in a Braille cell


@dataclass(frozen=True)
class Series:
    """`x` rises. A value that is NaN, infinite, or not positive on a log axis leaves a gap."""

    label: str
    x: Floats
    y: Floats
    colour: Colour = 0
    band: tuple[Floats, Floats] | None = None
    dashed: bool = False
    scales: bool = True  # whether the y axis stretches to hold it


@dataclass(frozen=True)
class Plot:
    """Later series are drawn over earlier ones. An end of a range that is None fits the data."""

    series: Sequence[Series] = ()
    log_x: bool = False
    log_y: bool = False
    x_range: Range = (None, None)
    y_range: Range = (None, None)
    x_label: str = ""


def draw_plot(pen: Pen, plot: Plot, width: int, height: int) -> list[Line]:
    rows = height - 1
    x_axis = Axis.covering([series.x for series in plot.series], plot.log_x, plot.x_range)
    heights = [part for series in plot.series if series.scales for part in (series.y, *(series.band or ()))]
    y_axis = Axis.covering(heights, plot.log_y, plot.y_range)
    y_ticks = {_row(y_axis.place(value), rows): tick(value) for value in y_axis.ticks(max(2, rows // 2))}
    left = max(4, *map(len, y_ticks.values()), 0)
    labels = [pen(text) for text in (plot.x_label, *(series.label for series in plot.series)) if text]
    right = min(max((width_of([label]) + 1 for label in labels), default=0), max(width // 4, min(14, width // 3)))
    columns = width - left - 1 - right
    if rows < 1 or columns < 2:
        return []

    field = _Field(rows, columns, x_axis, y_axis)
    ends = [field.add(index, series) for index, series in enumerate(plot.series)]
    names = _labels(pen, ends, plot.series, right - 1, rows)
    lines = []
    for row in range(rows):
        axis = [pen(y_ticks.get(row, "").rjust(left), "muted"), pen.marks("┤" if row in y_ticks else "│", "faint")]
        name = pen.fit(names[row], right) if row in names else []
        lines.append([*axis, *field.line(pen, row, plot.series), *name])
    ruler = [pen(" " * left), pen.marks("╰", "faint"), *draw_ruler(pen, x_axis, columns)]
    return [*lines, [*ruler, *pen.fit([pen(" " + plot.x_label, "muted")], right)]]


def draw_ruler(pen: Pen, axis: Axis, columns: int) -> Line:
    """A horizontal axis, with its numbers set into it."""
    line, used, ticks = [], 0, axis.ticks(max(2, columns // 9))
    for value in ticks if len(ticks) > 1 else axis.ticks(5):  # one number alone gives no scale
        text = tick(value)
        start = min(max(0, round(float(axis.place(value)) * (columns - 1) - len(text) // 2)), columns - len(text))
        if start >= used + (used > 0):
            line += [pen.marks("─" * (start - used), "faint"), pen(text, "muted")]
            used = start + len(text)
    return [*line, pen.marks("─" * (columns - used), "faint")]


def _row(place: Any, rows: int) -> int:
    return int(np.clip(round((1 - float(place)) * (4 * rows - 1)) // 4, 0, max(0, rows - 1)))


def _labels(pen: Pen, ends: list[float], all_series: Sequence[Series], width: int, rows: int) -> dict[int, Line]:
    """By row, in the order of the lines' ends and as near to them as can be. A long one may take two rows."""
    named = [(end, series) for end, series in zip(ends, all_series, strict=True) if series.label and end == end]
    named = sorted(named[-rows:], key=lambda pair: -pair[0])
    most = 2 if 2 * len(named) <= rows else 1
    parts = [(end, part, series.colour) for end, series in named for part in pen.wrap(series.label, width, most)]
    placed, row = {}, -1
    for index, (end, part, colour) in enumerate(parts):
        row = min(max(row + 1, _row(end, rows)), rows - len(parts) + index)
        placed[row] = [pen(" " + part, colour)]
    return placed


class _Field:
    """The cells inside the axes: the dots in each, whose they are, and whose band lies behind."""

    def __init__(self, rows: int, columns: int, x_axis: Axis, y_axis: Axis) -> None:
        self.rows, self.columns, self.x_axis, self.y_axis = rows, columns, x_axis, y_axis
        self.dots = np.zeros((rows, columns), dtype=int)
        self.owner = np.full((rows, columns), -1)
        self.band = np.full((rows, columns), -1)

    def add(self, index: int, series: Series) -> float:
        """Draw a series, and return the place on the y axis where it ends."""
        x, y = self.x_axis.place(series.x), self.y_axis.place(series.y)
        if series.band:
            low, high = (_spans(x, self.y_axis.place(edge), self.columns) for edge in series.band)
            floor = np.nan_to_num(low[0]) if self.y_axis.log else low[0]
            self.band[_filled(floor, high[1], self.rows)] = index
        lit = _filled(*_spans(x, y, 2 * self.columns), 4 * self.rows)
        if series.dashed:
            lit[:, 1::2] = False
        dots: Ints = np.einsum("rick,ik->rc", lit.reshape(self.rows, 4, self.columns, 2), _DOTS)
        if series.dashed:  # a cell has one colour, so it takes turns with a line that runs through the same cells
            dots[:, 1::2] *= self.dots[:, 1::2] == 0
            self.dots[dots > 0] = 0
        self.dots |= dots
        self.owner[dots > 0] = index
        drawn = y[np.isfinite(x + y)]
        return float(np.clip(drawn[-1], 0, 1)) if len(drawn) else np.nan

    def line(self, pen: Pen, row: int, all_series: Sequence[Series]) -> Line:
        dots, owner, band = self.dots[row].tolist(), self.owner[row].tolist(), self.band[row].tolist()
        line, start = [], 0
        for end in range(1, self.columns + 1):
            if end < self.columns and (owner[end], band[end]) == (owner[start], band[start]):
                continue
            behind = all_series[band[start]].colour if band[start] >= 0 else None
            if owner[start] < 0:
                blank = "·" if behind is not None and pen.colourless else " "
                line.append(pen.marks(blank * (end - start), "faint", on=behind))
            else:
                series = all_series[owner[start]]
                plain = "." if series.dashed else "*"
                cells = "".join(plain if pen.ascii_only else chr(0x2800 + bits) for bits in dots[start:end])
                line.append(pen.marks(cells, series.colour, on=behind))
            start = end
        return line


def _spans(x: Floats, y: Floats, columns: int) -> tuple[Floats, Floats]:
    """The least and greatest height of the line in each column, so that no spike is lost."""
    low, high = np.full(columns, np.nan), np.full(columns, np.nan)
    x, y = x[np.isfinite(x)] * (columns - 1), y[np.isfinite(x)]
    if len(x):
        edges = np.interp(np.arange(columns + 1) - 0.5, x, y, left=np.nan, right=np.nan)
        low, high = np.fmin(edges[:-1], edges[1:]), np.fmax(edges[:-1], edges[1:])
        inside = (x >= -0.5) & (x < columns - 0.5)
        at = (x[inside] + 0.5).astype(int)
        np.fmin.at(low, at, y[inside])
        np.fmax.at(high, at, y[inside])
    return low, high


def _filled(low: Floats, high: Floats, rows: int) -> Flags:
    level = np.arange(rows - 1, -1, -1)[:, None]
    return np.logical_and(level >= np.rint(low * (rows - 1)), level <= np.rint(high * (rows - 1)))

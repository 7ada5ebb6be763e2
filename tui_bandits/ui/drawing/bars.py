"""Bars and intervals, one line high."""

import math

from rich.segment import Segment
from rich.style import Style

from tui_bandits.ui.drawing.pen import Colour, Line, Pen

_EIGHTHS = " ▏▎▍▌▋▊▉"


def bar(pen: Pen, share: float, width: int, colour: Colour, *, mark: float = math.nan) -> Line:
    """A bar filled to `share`, crossed by a line at `mark`. Both run from 0 to 1."""
    eighths = math.ceil(min(1.0, share) * width * 8 - 1e-9) if share > 0 else 0
    whole, part = divmod(eighths, 8)
    tip = "" if not part else ("#" if part >= 4 else ":") if pen.ascii_only else _EIGHTHS[part]
    cells = ("█" * whole + tip).ljust(width)
    if not 0 <= mark <= 1 or width < 1:
        return [pen.marks(cells, colour)]
    at = _cell(mark, width)
    # Behind the line, the bar is solid if it reaches the line and faint if it falls short.
    crossing = pen.marks("┊", "warning", on=colour if cells[at] != " " else None)
    if share >= mark * (1 - 1e-9) and share > 0 and not pen.ascii_only:
        crossing = Segment("┊", pen.style(colour) + Style(reverse=True))
    return [pen.marks(cells[:at], colour), crossing, pen.marks(cells[at + 1 :], colour)]


def gauge(pen: Pen, share: float, width: int, colour: Colour) -> Line:
    """A thin bar on a track."""
    whole, half = divmod(round(min(1.0, max(0.0, share)) * width * 2), 2)
    return [pen.marks("━" * whole + "╸" * half, colour), pen.marks("─" * (width - whole - half), "faint")]


def interval(pen: Pen, low: float, centre: float, high: float, truth: float, width: int, colour: Colour) -> Line:
    """├──●──┤ with ◆ at the truth. All run from 0 to 1; an end that lies outside is left open."""
    cells = [" "] * width
    if low <= high:
        first, last = _cell(low, width), _cell(high, width)
        cells[first : last + 1] = "─" * (last - first + 1)
        cells[first], cells[last] = "├" if low >= 0 else "‹", "┤" if high <= 1 else "›"
    if not math.isnan(centre):
        cells[_cell(centre, width)] = "●"
    if math.isnan(truth):
        return [pen.marks("".join(cells), colour)]
    at = _cell(truth, width)
    before, after = "".join(cells[:at]), "".join(cells[at + 1 :])
    return [pen.marks(before, colour), pen.marks("◆", "secondary"), pen.marks(after, colour)]


def _cell(place: float, width: int) -> int:
    return int(min(width - 1, max(0.0, place * width)))

"""A row for each learner, paired against the selected one."""

import math

from textual import events
from textual.message import Message

from tui_bandits.analysis.runs.statistics import Difference
from tui_bandits.analysis.tables import with_error
from tui_bandits.ui.compare.view import Panel, View
from tui_bandits.ui.drawing.bars import interval
from tui_bandits.ui.drawing.numbers import number
from tui_bandits.ui.drawing.pen import Line, Pen, width_of

_HEADER = ("  learner", "mean ± se", "5%", "median", "95%", "minus selected", "")
_GIVEN_UP = ((), (2, 4), (2, 3, 4), (2, 3, 4, 6), (2, 3, 4, 5, 6))  # columns, as the panel narrows


class Standings(Panel):
    class Picked(Message):
        def __init__(self, index: int) -> None:
            super().__init__()
            self.index = index

    def titles(self, view: View) -> tuple[str, str]:
        return "learners", "differences are paired run by run, with 95% intervals"

    def on_click(self, event: events.Click) -> None:
        offset, shown = event.get_content_offset(self), self.view.window(self.size.height - 1)
        if offset and 1 <= offset.y <= len(shown):
            self.post_message(self.Picked(shown[offset.y - 1]))

    def draw(self, pen: Pen, width: int, height: int) -> list[Line]:
        view = self.view
        shown = view.window(height - 1)
        if not shown:
            return []
        selected = view.results[view.selected]
        differences = {i: view.results[i].minus(selected, view.metric) for i in shown if i != view.selected}
        grid = [
            [[pen(title, "muted")] for title in _HEADER],
            *(_cells(pen, view, i, differences.get(i)) for i in shown),
        ]
        widths = [max(map(width_of, column)) for column in zip(*grid, strict=True)]
        widths[0] = min(widths[0], max(8, width // 3))
        for hidden in _GIVEN_UP:
            columns = [column for column in range(len(_HEADER)) if column not in hidden]
            spare = width - sum(widths[column] + 2 for column in columns)
            if spare >= 0:
                break
        lines = [
            [part for c in columns for part in (*pen.fit(row[c], widths[c], right=0 < c < 6), pen("  "))]
            for row in grid
        ]
        for line, index in zip(lines[1:], shown, strict=True):
            if why := view.results[index].unavailable.get(view.metric):
                line[:] = [*pen.fit(grid[1 + index - shown[0]][0], widths[0] + 2), pen(f"unavailable: {why}", "muted")]
        known = {i: each for i, each in differences.items() if each and math.isfinite(each.low + each.high)}
        if known and spare >= 9:
            room = min(spare, 48)
            low, high = min(0, *(d.low for d in known.values())), max(0, *(d.high for d in known.values()))
            lines[0].append(pen("◆ is no difference" if room >= 18 else "◆ is 0", "muted"))
            for index, each in known.items():
                places = ((value - low) / (high - low or 1) for value in (each.low, each.mean, each.high, 0))
                first, centre, last, zero = places
                lines[1 + index - shown[0]] += interval(pen, first, centre, last, zero, room, index)
        row = 1 + view.selected - shown[0]
        lines[row] = pen.tinted(pen.fit(lines[row], max(width, width_of(lines[row]))), "primary")
        return lines


def _cells(pen: Pen, view: View, index: int, difference: Difference | None) -> list[Line]:
    result, chosen = view.results[index], index == view.selected
    summary = result.summary[view.metric]
    name = [pen.marks("▶ " if chosen else "  ", index), pen(result.learner, index, bold=chosen)]
    scores = [with_error(summary.mean, summary.se), *map(number, (summary.q05, summary.q50, summary.q95))]
    paired, verdict = "", pen("")
    if difference and math.isfinite(difference.se):
        paired = f"{number(difference.mean)} ({number(difference.low)} to {number(difference.high)})"
        if difference.low <= 0 <= difference.high:
            verdict = pen("unclear" if difference.se else "same", "muted")
        elif (difference.mean > 0) == result.entry.columns[view.metric].higher_is_better:
            verdict = pen("better", "success")
        else:
            verdict = pen("worse", "error")
    return [name, *([pen(text)] for text in (*scores, paired)), [verdict]]

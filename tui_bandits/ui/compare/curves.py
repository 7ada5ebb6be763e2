"""Each learner's metric over the rounds."""

import numpy as np

from tui_bandits.analysis.runs.statistics import reach
from tui_bandits.ui.compare.view import AXES, Panel, View
from tui_bandits.ui.drawing.chart import Plot, Series, draw_plot
from tui_bandits.ui.drawing.numbers import number
from tui_bandits.ui.drawing.pen import Line, Pen

_BOUND_REACH = 4  # the y axis stretches to a bound at most this many times the highest curve


class Curves(Panel):
    def titles(self, view: View) -> tuple[str, str]:
        shown = "median, 5% to 95% of runs" if view.quantiles else "mean, 95% interval"
        return view.label, f"{shown} · {AXES[view.axes]}"

    def draw(self, pen: Pen, width: int, height: int) -> list[Line]:
        view = self.view
        order = sorted(range(len(view.results)), key=lambda index: index == view.selected)
        series = [_curve(view, index) for index in order if view.metric in view.results[index].curves]
        if not series:
            return []
        caption: list[Line] = []
        if ceiling := view.ceiling:
            bound = ceiling.bound
            near = bound.values[-1] <= _BOUND_REACH * max(np.nan_to_num(each.y).max() for each in series)
            rounds = np.array(ceiling.rounds, dtype=float)
            series.insert(0, Series("bound", rounds, bound.values, "muted", dashed=True, scales=near or view.axes == 2))
            verdict = ", above T, so it says nothing" if bound.vacuous else ""
            words = f"bound {number(bound.values[-1])}{verdict} ({bound.claim.name}, on {ceiling.bounded}, in run 1)"
            caption = [pen.fit([pen(words, "warning" if bound.vacuous else "muted")], width)] if height > 5 else []
        plot = Plot(series, log_x=view.axes > 0, log_y=view.axes > 1, x_range=(0, None), x_label="round")
        return [*caption, *draw_plot(pen, plot, width, height - len(caption))]


def _curve(view: View, index: int) -> Series:
    result = view.results[index]
    curve = result.curves[view.metric]
    half = reach(result.runs) * curve.se
    line, *band = (
        (curve.q50, curve.q05, curve.q95) if view.quantiles else (curve.mean, curve.mean - half, curve.mean + half)
    )
    return Series(result.learner, result.rounds.astype(float), line, index, (band[0], band[1]))

"""Each learner's metric over the rounds."""

import dataclasses

import numpy as np

from tui_bandits.analysis.runs.comparison import Ceiling
from tui_bandits.analysis.runs.statistics import reach
from tui_bandits.ui.compare.view import AXES, Panel, View
from tui_bandits.ui.drawing.chart import HEADROOM, Plot, Series, draw_plot
from tui_bandits.ui.drawing.numbers import number
from tui_bandits.ui.drawing.pen import Line, Pen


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
        heights = np.nan_to_num(np.concatenate([each.y for each in series]))
        if not view.log_y:  # a band thinner than a row of cells would be drawn too wide
            least = 0.5 * np.ptp(heights) / height
            series = [each if _thickness(each) > least else dataclasses.replace(each, band=None) for each in series]
        caption: list[Line] = []
        if ceiling := view.ceiling:
            values, rounds = ceiling.bound.values, np.array(ceiling.rounds, dtype=float)
            near = view.log_y or values[-1] <= HEADROOM * heights.max()
            series.insert(0, Series("bound", rounds, values, view.selected, dashed=True, scales=near))
            caption = [pen.fit(_caption(pen, view, ceiling), width)] if height > 5 else []
        floor = 0 if heights.min() >= 0 and not view.quantiles else None
        plot = Plot(series, view.log_x, view.log_y, x_range=(0, None), y_range=(floor, None), x_label="round")
        return [*caption, *draw_plot(pen, plot, width, height - len(caption))]


def _caption(pen: Pen, view: View, ceiling: Ceiling) -> Line:
    bound = ceiling.bound
    return [
        pen(f"{view.results[view.selected].learner}: bound {number(bound.values[-1])}", view.selected),
        pen(", above T, says nothing" if bound.vacuous else "", "warning"),
        pen(f" ({bound.claim.name}, on {ceiling.bounded}, in run 1)", "muted"),
    ]


def _thickness(series: Series) -> float:
    return float(np.nan_to_num(series.band[1] - series.band[0]).max()) if series.band else 0.0


def _curve(view: View, index: int) -> Series:
    result = view.results[index]
    curve = result.curves[view.metric]
    half = reach(result.runs) * curve.se
    line, *band = (
        (curve.q50, curve.q05, curve.q95) if view.quantiles else (curve.mean, curve.mean - half, curve.mean + half)
    )
    return Series(result.learner, result.rounds.astype(float), line, index, (band[0], band[1]))

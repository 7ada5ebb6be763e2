"""The running regret, with the proof's bound and the run as it was before the last change."""

import numpy as np

from tui_bandits.ui.drawing.axis import roomy
from tui_bandits.ui.drawing.chart import Plot, Series, draw_plot
from tui_bandits.ui.drawing.numbers import number
from tui_bandits.ui.drawing.pen import Line, Pen
from tui_bandits.ui.stepper.frame import Frame
from tui_bandits.ui.stepper.panels.panel import Panel

_HEADROOM = 4  # a bound that is more times the regret than this would flatten it, so is only pointed to


class RegretPanel(Panel):
    def titles(self, frame: Frame) -> tuple[str, str]:
        title = f"{frame.history.metrics[frame.metric].label} {number(frame.score)}"
        if (bound := frame.bound) is None:
            return title, ""
        if bound.vacuous:
            return title, "bound above T: says nothing"
        metric = frame.history.metrics.get(bound.metric)
        subject = metric.label if metric else bound.metric
        claim = f"bound on {subject}" if bound.claim.pathwise else f"bound on mean {subject} at T"
        fitting = (text for text in (f"{bound.claim.name}: {claim}", claim) if len(text) <= self.size.width - 2)
        return title, next(fitting, f"bound: {bound.claim.name}")

    def paint(self, frame: Frame, pen: Pen, width: int, height: int) -> list[Line]:
        history = frame.history
        x, y = history.curve(history.scores[frame.metric], frame.t)
        x, y = np.concatenate([[0], x, [frame.t]]), np.concatenate([[0], y, [frame.score]])
        series = [Series(frame.subject.learner, x, y, "primary")]
        if (before := frame.before) and frame.metric in before.history.scores:
            then = before.history.curve(before.history.scores[frame.metric], min(frame.t, before.reached))
            if len(then[1]) and not np.allclose(then[1], np.interp(then[0], x, y)):
                series.insert(0, Series(before.name, *then, "muted"))
        if bound := frame.bound:
            value = float(bound.values[-1])
            near = value <= _HEADROOM * float(np.nanmax(y))
            line = np.array([0.0, frame.span]), np.full(2, value)
            if bound.claim.pathwise:
                index = [reading.claim.name for reading in frame.readings].index(bound.claim.name)
                line = history.curve(history.right[index], frame.t)
            label = f"bound {number(value)}" if near else f"↑ bound {number(value)}"
            series.insert(
                0, Series(label if width >= 44 else label.replace("bound ", ""), *line, "warning", None, True, near)
            )
        heights = np.concatenate([each.y for each in series if each.scales])
        y_range = roomy(np.nanmin(heights)), roomy(np.nanmax(heights))
        return draw_plot(pen, Plot(series, x_range=(0, frame.span), y_range=y_range), width, height)

    def clicked(self, frame: Frame, x: int, y: int) -> str:
        return "next_metric"

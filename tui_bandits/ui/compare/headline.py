"""What is being compared, and how many of its runs are done."""

from tui_bandits.ui.drawing.bars import bar
from tui_bandits.ui.drawing.canvas import Canvas
from tui_bandits.ui.drawing.pen import Line, Pen, width_of


class Headline(Canvas):
    _title, _done, _target = "", 0, 1

    def show(self, title: str, done: int, target: int) -> None:
        self._title, self._done, self._target = title, done, target
        self.redraw()

    def draw(self, pen: Pen, width: int, height: int) -> list[Line]:
        done, target = self._done, self._target
        status = [pen(f" {done:,} runs ", "muted")]
        if done < target:
            count = f" {done:,} / {target:,} runs " + "· warming up " * (done <= 1)  # it compiles after the first
            status = [pen(" "), *bar(pen, done / target, min(16, width // 8), "primary"), pen(count, "muted")]
        return [[*pen.fit([pen(" " + self._title, bold=True)], width - width_of(status)), *status]]

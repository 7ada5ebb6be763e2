"""The steps of the learner's proof, each with its two sides in this round."""

from collections.abc import Sequence

from tui_bandits.analysis.proofs.standing import Status
from tui_bandits.analysis.proofs.step import Reading
from tui_bandits.api.claim import Claim, exceeds
from tui_bandits.ui.drawing.bars import gauge
from tui_bandits.ui.drawing.numbers import number
from tui_bandits.ui.drawing.pen import Colour, Line, Pen, width_of
from tui_bandits.ui.stepper.frame import Frame
from tui_bandits.ui.stepper.panels.panel import Act, ListPanel

MARKS: dict[Status, tuple[str, Colour, str]] = {
    "holds": ("✓", "success", "hold"),
    "violated": ("✗", "error", "violated"),
    "inconclusive": ("?", "warning", "need many runs"),
    "not-applicable": ("–", "muted", "n/a"),
}
_SIDES_WIDTH = 19
_LEAST_FORMULA = 12


class ProofPanel(ListPanel):
    selected: int | None = None
    _top = 0
    _row_height = 1

    def show(self, frame: Frame) -> None:
        if self.selected is not None:
            self._top = min(max(self._top, self.selected - self.size.height + 1), self.selected)
        self._top = max(0, min(self._top, len(frame.readings) - self.size.height))
        super().show(frame)

    def titles(self, frame: Frame) -> tuple[str, str]:
        statuses = [reading.standing.status for reading in frame.readings]
        counts = [(statuses.count(status), mark, word) for status, (mark, _, word) in MARKS.items()]
        wide = self.size.width >= 54
        tally = "  ".join(f"{mark} {count}" + f" {word}" * wide for count, mark, word in counts if count)
        if (below := len(statuses) - self._top - self.size.height) > 0:
            tally = f"{below} below · {tally}"
        broken = [(r.standing.violation.round, r.claim.name) for r in frame.readings if r.standing.violation]
        if broken:
            t, name = min(broken, key=lambda pair: pair[0])
            return f"first broken in round {t:,}: {name}", tally
        return "proof" + " · ↓ explains" * (self.selected is None and bool(statuses)), tally

    def paint(self, frame: Frame, pen: Pen, width: int, height: int) -> list[Line]:
        readings = frame.readings
        if not readings:
            return []
        table = _Rows(pen, readings, width)
        self._row_height = 2 if table.cuts_formulas and 2 * len(readings) <= height else 1
        lines = []
        for index in range(self._top, min(len(readings), self._top + height)):
            row = table.row(readings[index], index == self.selected, self._row_height)
            lines += [pen.tinted(line, "primary") for line in row] if index == self.selected else row
        reasons = dict.fromkeys(r.standing.reason for r in readings if r.standing.status == "not-applicable")
        footnotes = [line for reason in reasons for line in pen.paragraph(f"– {reason}", width, "muted")]
        return [*lines, [], *footnotes] if len(lines) + len(footnotes) < height else lines

    def action_move(self, rows: int) -> None:
        count = len(self.frame.readings) if self.frame else 0
        index = min(count - 1, (-1 if self.selected is None else self.selected) + rows)
        self.selected = index if index >= 0 else None
        self.post_message(Act("arrange"))

    def clicked(self, frame: Frame, x: int, y: int) -> str:
        index = self._top + y // self._row_height
        self.selected = index if index < len(frame.readings) and index != self.selected else None
        return "arrange"


class _Rows:
    """Mark, id, formula, sides, tightness. A formula that does not fit can have a line of its own."""

    def __init__(self, pen: Pen, readings: Sequence[Reading], width: int) -> None:
        self.pen, self.width = pen, width
        self.gauge_width = 4 if width < 60 else 6 if width < 90 else 12
        self.room = width - 2 - _SIDES_WIDTH - self.gauge_width
        self.id_width = min(max(len(_short_id(r.claim)) for r in readings), width // 3) + (1 if width < 90 else 2)
        self.cuts_formulas = any(width_of([pen(r.claim.formula)]) > self.room - self.id_width for r in readings)

    def row(self, reading: Reading, selected: bool, height: int) -> list[Line]:
        pen, (mark, colour, _) = self.pen, MARKS[reading.standing.status]
        ink: Colour = "text" if reading.applies else "muted"
        head = [pen.marks(mark, colour), pen.marks("▶" if selected else " ", "primary")]
        name, formula = _short_id(reading.claim), [pen(reading.claim.formula, ink)]
        tail = self._sides(reading, ink, colour)
        room = self.width - 2 - width_of(tail)
        if height == 2:
            return [
                [*head, *pen.fit(formula, self.width - 2)],
                [pen("  "), *pen.fit([pen(name, "muted")], room), *tail],
            ]
        if name and room - self.id_width < _LEAST_FORMULA:
            return [[*head, *pen.fit([pen(name, ink)], room), *tail]]
        label = pen.fit([pen(name, "muted")], self.id_width) if name else []
        return [[*head, *pen.fit([*label, *formula], room), *tail]]

    def _sides(self, reading: Reading, ink: Colour, colour: Colour) -> Line:
        pen, now, claim = self.pen, reading.now, reading.claim
        if now is None:
            return []
        relation, left = str(claim.relation), number(now.left)
        if claim.kind == "prob":
            left = "P"
        elif exceeds(now.left, now.right):
            relation = ">" if now.left > now.right else relation
        elif now.left > now.right:  # by rounding alone
            left = number(now.right)
        elif relation == "=" and exceeds(now.right, now.left):
            relation = "<"
        sides = [pen(f" {left:>7} ", ink), pen(relation, "muted"), pen(f" {number(now.right):<7} ", ink)]
        sides = pen.fit(sides, max(_SIDES_WIDTH + pen.ascii_only, width_of(sides)))
        measured = reading.applies and claim.kind != "prob"
        tightness = gauge(pen, now.tightness, self.gauge_width, colour) if measured else []
        return [*sides, *pen.fit(tightness, self.gauge_width)]


def _short_id(claim: Claim) -> str:
    """Without the part that a proof's steps share: hw3.4b.ii is 4b.ii. A conjecture has none."""
    rest = claim.name.partition(".")[2]
    return "" if claim.conjectured else claim.name if not rest or rest.isalpha() else rest

"""The steps of the learner's proof, each with its two sides in this round."""

from tui_bandits.analysis.proofs.standing import Status
from tui_bandits.analysis.proofs.step import Reading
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


def sides_of(reading: Reading) -> tuple[str, str, str]:
    if reading.now is None:
        return "", "", ""
    if reading.claim.kind == "prob":
        return "P", "≤", number(reading.now.right, 2)
    return number(reading.now.left), reading.claim.relation, number(reading.now.right)


class ProofPanel(ListPanel):
    selected: int | None = None
    _top = 0

    def titles(self, frame: Frame) -> tuple[str, str]:
        statuses = [reading.standing.status for reading in frame.readings]
        counts = [(statuses.count(status), mark, word) for status, (mark, _, word) in MARKS.items()]
        wide = self.size.width >= 54
        tally = "  ".join(f"{mark} {count}" + f" {word}" * wide for count, mark, word in counts if count)
        broken = [(r.standing.violation.round, r.claim.name) for r in frame.readings if r.standing.violation]
        if broken:
            t, name = min(broken, key=lambda pair: pair[0])
            return f"proof: {name} broke first, in round {t:,}", tally
        return "proof" + " · ↓ explains" * (self.selected is None and bool(statuses)), tally

    def paint(self, frame: Frame, pen: Pen, width: int, height: int) -> list[Line]:
        readings = frame.readings
        if not readings:
            return pen.paragraph("This learner is held to no proof. Press a to add a conjecture.", width, "muted")
        if self.selected is not None:
            self._top = min(max(self._top, self.selected - height + 1), self.selected)
        self._top = max(0, min(self._top, len(readings) - height))
        ids = ["" if r.claim.name == r.claim.formula else _short(r.claim.name) for r in readings]
        id_width = min(max(map(len, ids)), width // 3) + (1 if width < 90 else 2)
        lines = []
        for index in range(self._top, min(len(readings), self._top + height)):
            line = self._row(pen, readings[index], ids[index], id_width, width, index == self.selected)
            lines.append(pen.tinted(line, "primary") if index == self.selected else line)
        return lines

    def _row(self, pen: Pen, reading: Reading, name: str, id_width: int, width: int, selected: bool) -> Line:
        mark, colour, _ = MARKS[reading.standing.status]
        ink: Colour = "text" if reading.applies else "muted"
        left, relation, right = sides_of(reading)
        gauge_width = 4 if width < 60 else 6 if width < 90 else 12
        tightness: Line = [pen(" " * gauge_width)]
        if reading.now and reading.applies and reading.claim.kind != "prob":
            tightness = gauge(pen, reading.now.tightness, gauge_width, colour)
        numbers = [
            pen(f" {left:>6} ", ink),
            *pen.fit([pen(relation, "muted")], 1 + pen.ascii_only),
            pen(f" {right:<6} ", ink),
        ]
        head = [pen.marks(mark, colour), pen.marks("▶" if selected else " ", "primary")]
        room = width - width_of([*head, *numbers, *tightness])
        formula = [pen(reading.claim.formula, ink)]
        if not name:
            return [*head, *pen.fit(formula, room), *numbers, *tightness]
        label = [pen(name, "muted" if room - id_width >= 12 else ink)]
        words = [*pen.fit(label, id_width), *formula] if room - id_width >= 12 else label
        return [*head, *pen.fit(words, room), *numbers, *tightness]

    def action_move(self, rows: int) -> None:
        count = len(self.frame.readings) if self.frame else 0
        index = min(count - 1, (-1 if self.selected is None else self.selected) + rows)
        self.selected = index if index >= 0 else None
        self.post_message(Act("arrange"))

    def clicked(self, frame: Frame, x: int, y: int) -> str:
        index = self._top + y
        self.selected = index if index < len(frame.readings) and index != self.selected else None
        return "arrange"


def _short(name: str) -> str:
    """Without the part that a proof's steps share: hw3.4b.ii is 4b.ii."""
    return name.partition(".")[2] or name

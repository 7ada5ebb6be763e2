"""The base of widgets that are drawn line by line."""

from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from tui_bandits.ui.drawing.pen import Line, Pen


class Canvas(Widget):
    """Write `draw`, and call `redraw` when what it shows has changed."""

    ALLOW_SELECT = False
    _drawn_for: tuple[Pen, Size] | None = None
    _strips: list[Strip]
    _titles: tuple[str, str] | None = None

    @property
    def pen(self) -> Pen:
        return Pen.of(self.app)

    def draw(self, pen: Pen, width: int, height: int) -> list[Line]:
        """The lines, from the top. Those that are missing, short or long are padded or cut."""
        raise NotImplementedError

    def redraw(self) -> None:
        self._drawn_for = None
        self.refresh()

    def set_titles(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) != self._titles:
            self._titles = title, subtitle
            self.border_title, self.border_subtitle = self.pen.content(title), self.pen.content(subtitle)

    def render_line(self, y: int) -> Strip:
        pen, size = self.pen, self.size
        if self._drawn_for != (pen, size):
            self._drawn_for = pen, size
            lines = self.draw(pen, *size) if size.width > 0 and size.height > 0 else []
            self._strips = [Strip(line).adjust_cell_length(size.width, pen.style("text")) for line in lines]
        return self._strips[y] if y < len(self._strips) else Strip.blank(size.width, pen.style("text"))

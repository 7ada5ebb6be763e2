"""The list of lessons: every bundled scenario that has a `lesson` label."""

import re
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, OptionList, Static

from tui_bandits.scenario.files import bundled, read_data
from tui_bandits.scenario.schema import learner_names
from tui_bandits.ui.dialogs import Confirm
from tui_bandits.ui.drawing.pen import Pen, one_paragraph

_PRIMER = (
    ("enter", "start this lesson"),
    ("→ ←", "step through the rounds"),
    ("space", "play and pause"),
    ("↓", "see why a step of the proof is true"),
    ("e", "change a parameter, with the same luck"),
)
_UNSAVED = (
    "The open run has edits that are not saved, and starting a lesson drops them. "
    "To keep them, press esc twice to return to the run, then s."
)


class Lesson(NamedTuple):
    label: str
    title: str
    about: str
    facts: str
    path: Path


def lessons() -> list[Lesson]:
    """The homeworks first, then their errata, then the rest."""
    found = []
    for path in bundled().values():
        if "lesson" in (data := read_data(path)):
            facts = f"{', '.join(learner_names(data['learner']))} on {data['environment']['kind']}"
            found.append(
                Lesson(data["lesson"], data.get("title", path.stem), one_paragraph(data.get("about", "")), facts, path)
            )
    return sorted(found, key=_place)


def _place(lesson: Lesson) -> tuple[bool, bool, str]:
    folder = lesson.path.parent.name
    return folder != "lessons", folder != "proofs", re.sub(r"\d+", lambda digits: digits[0].zfill(4), lesson.label)


class LessonList(Screen[Lesson | None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (110, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        # The list takes enter itself, which would hide that key from the footer.
        Binding("space", "start", "start", key_display="enter", tooltip="Start the lesson"),
        Binding("escape", "back", "back", tooltip="Back to the run"),
    ]

    def __init__(self, current: str, *, can_go_back: bool, unsaved_edits: bool) -> None:
        super().__init__()
        self.can_go_back, self.unsaved_edits = can_go_back, unsaved_edits
        self.lessons = lessons()
        self._current = current

    def compose(self) -> ComposeResult:
        pen, width = Pen.of(self.app), max(len(lesson.label) for lesson in self.lessons) + 2
        yield Static(Content.assemble(("tui-bandits", "bold $primary"), ("  a debugger for bandit algorithms", "dim")))
        rows = (
            pen.content(lesson.label.ljust(width), "$accent") + pen.content(lesson.title) for lesson in self.lessons
        )
        with Container():
            yield OptionList(*rows, classes="panel")
            with VerticalScroll(classes="panel", can_focus=False):
                yield Static(id="about")
                yield Static(pen.key_list(_PRIMER), id="primer")
        yield Footer(show_command_palette=False, compact=True)

    def on_mount(self) -> None:
        self.query_one(OptionList).border_title = "lessons"
        for index, lesson in enumerate(self.lessons):
            if self._current in (lesson.path.stem, str(lesson.path)):
                self.query_one(OptionList).highlighted = index
        self.query_one(VerticalScroll).border_title = "what to watch for"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" or self.can_go_back

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        pen, lesson = Pen.of(self.app), self.lessons[event.option_index]
        parts = [
            pen.content(lesson.title, "bold"),
            pen.content(lesson.about),
            pen.content(f"{lesson.facts}\ntui-bandits open {lesson.path.stem}", "dim"),
        ]
        self.query_one("#about", Static).update(Content("\n\n").join(parts))

    def on_option_list_option_selected(self) -> None:
        self.action_start()

    def action_start(self) -> None:
        lesson = self.lessons[self.query_one(OptionList).highlighted or 0]
        if not self.unsaved_edits:
            self._leave(lesson)
        elif self.app.screen is self:
            self.app.push_screen(Confirm("Drop your edits?", _UNSAVED, lambda: self._leave(lesson)))

    def action_back(self) -> None:
        self._leave(None)

    def _leave(self, lesson: Lesson | None) -> None:
        if self.app.screen is self:  # a second key may arrive before the screen has gone
            self.dismiss(lesson)

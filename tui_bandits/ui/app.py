"""The app: it moves between the screens, and owns the keys that work on all of them."""

import asyncio
import contextlib
import functools
import os
import signal
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen

from tui_bandits.ui.dialogs import Notice
from tui_bandits.ui.drawing.glyphs import AsciiOnly
from tui_bandits.ui.drawing.pen import Pen
from tui_bandits.ui.lessons import Lesson, LessonList
from tui_bandits.ui.stepper.opening import stepper_for
from tui_bandits.ui.stepper.subject import Origin
from tui_bandits.ui.themes import DARK, LIGHT


class BanditsApp(App[str]):
    """With no origin it opens the lessons. It returns a message if the origin cannot be opened."""

    TITLE = "tui-bandits"
    CSS_PATH = "app.tcss"
    COMMAND_PALETTE_BINDING = "colon"
    NOTIFICATION_TIMEOUT = 4
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("colon", "command_palette", "Search the commands", show=False),
        Binding("d", "toggle_dark", "Dark or light", show=False),
        Binding("question_mark", "help", "help", tooltip="Help"),
        Binding("q", "quit", "quit", tooltip="Quit"),
        Binding("ctrl+c", "quit", show=False, priority=True),
    ]

    def __init__(self, origin: Origin | None = None, *, theme: str = "dark", ascii_only: bool = False) -> None:
        self.ascii_only = ascii_only
        self._ascii_filters = [AsciiOnly()] if ascii_only else []
        super().__init__()
        self.origin = origin
        self.animation_level = "none"
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        self.theme = theme

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii_filters]

    async def on_mount(self) -> None:
        if not self.is_headless:
            self.set_interval(1, _leave_if_hung_up)
            for number in (signal.SIGTERM, signal.SIGINT):
                with contextlib.suppress(NotImplementedError):  # on Windows
                    asyncio.get_running_loop().add_signal_handler(number, self.exit, None, 128 + number)
        if self.origin:
            await self.push_screen(stepper_for(self.origin))
        else:
            await self.action_lessons()

    async def action_lessons(self, unsaved_edits: bool = False) -> None:
        over_a_run = len(self.screen_stack) > 1

        async def start(lesson: Lesson | None) -> None:
            if lesson:
                self.origin = Origin(str(lesson.path), self.origin.plugins if self.origin else ())
                stepper = stepper_for(self.origin)
                await (self.switch_screen(stepper) if over_a_run else self.push_screen(stepper))

        current = self.origin.source if self.origin else ""
        await self.push_screen(LessonList(current, can_go_back=over_a_run, unsaved_edits=unsaved_edits), start)

    def action_toggle_dark(self) -> None:
        self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    async def action_help(self) -> None:
        pen = Pen.of(self)
        text = pen.key_list([(keys, help) for keys, help, _ in self._keys(self.screen)])
        if self.screen.HELP:
            text += pen.content(f"\n\n{self.screen.HELP}", "dim")
        await self.push_screen(Notice("Keys", text))

    def get_system_commands(self, screen: Screen[Any]) -> Iterator[SystemCommand]:
        for keys, help, run in self._keys(screen):
            yield SystemCommand(Pen.of(self).text(help), f"key: {keys}", run)

    def _keys(self, screen: Screen[Any]) -> Iterator[tuple[str, str, Any]]:
        """The screen's own keys and the app's, each action once."""
        seen = set()
        for owner, binding, *_ in screen.active_bindings.values():
            ours = owner in (screen, self) and binding.description and not binding.key.startswith(("ctrl", "super"))
            if ours and binding.action not in seen and "focus" not in binding.action:
                seen.add(binding.action)
                keys = self.get_key_display(binding).removesuffix("/-")
                run = functools.partial(self.run_action, binding.action, owner)
                yield keys, binding.tooltip or binding.description, run


def _leave_if_hung_up() -> None:
    """Under nohup no signal says that the terminal has closed, and Textual would spin on it for ever."""
    if not os.isatty(0):
        os._exit(129)

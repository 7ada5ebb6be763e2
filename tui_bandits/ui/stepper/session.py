"""The thread that plays, seeks and rebuilds, so that the screen never waits for a learner."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from tui_bandits.errors import InputError, PluginError
from tui_bandits.ui.stepper.frame import Frame
from tui_bandits.ui.stepper.player import Player
from tui_bandits.ui.stepper.subject import Subject
from tui_bandits.ui.stepper.view import View

_FRAME_SECONDS = 1 / 45
_UNDO_DEPTH = 20


class Order(NamedTuple):
    act: Callable[["Session"], Any]
    done: Future[Any]


class Session:
    """Orders are carried out in turn, between blocks of rounds. Other threads only `send` and read."""

    player: Player

    def __init__(self) -> None:
        self.frame: Frame | None = None
        self.busy = ""
        """What it is doing, while that keeps it from making frames."""
        self.idle = False
        self._started = False
        self.crash: BaseException | None = None
        self._earlier: deque[Subject] = deque(maxlen=_UNDO_DEPTH)
        self._orders: queue.SimpleQueue[Order | None] = queue.SimpleQueue()
        self._last_order: Future[Any] | None = None
        self._thread = threading.Thread(target=self._work, name="tui-bandits session", daemon=True)
        self._thread.start()

    def send(self, act: Callable[["Session"], Any]) -> Future[Any]:
        """The future holds what `act` returns, or the InputError that refused it, once the frame shows it."""
        self._last_order = done = Future[Any]()
        self._orders.put(Order(act, done))
        return done

    @property
    def settled(self) -> bool:
        """Whether the frame shows the outcome of every order, and nothing is moving."""
        return (self._last_order is None or self._last_order.done()) and self.idle

    def close(self) -> None:
        self._orders.put(None)

    # The rest runs on the session's thread.

    def start(self, make: Callable[[], Subject]) -> None:
        self._started = True
        view = self._view_of(make, None)
        self.player = Player(view, view.subject.first_round)

    def change(self, make: Callable[[Any], Subject]) -> None:
        """Show another subject at the same round. If it is refused, nothing changes."""
        before = self.player.view
        self.player.switch_to(self._view_of(lambda: make(before.subject), before))
        self._earlier.append(before.subject)

    def undo(self) -> None:
        if not self._earlier:
            raise InputError("There is no change to undo.")
        self.player.switch_to(self._view_of(self._earlier.pop, self.player.view))

    def _view_of(self, make: Callable[[], Subject], earlier: View | None) -> View:
        try:
            self.busy = "loading"
            subject = make()
            self.busy = "compiling"
            return View(subject, earlier)
        except InputError:
            raise
        except Exception as error:  # such as a plugin that cannot be copied
            raise PluginError.wrapping(error, "cannot open the run") from None
        finally:
            self.busy = ""

    def _work(self) -> None:
        try:
            shown_at = 0.0
            while True:
                player: Player | None = getattr(self, "player", None)
                try:
                    order = self._orders.get(timeout=player.rest(_FRAME_SECONDS) if player else None)
                except queue.Empty:
                    assert player
                    player.advance()
                    if not player.moving or time.perf_counter() - shown_at >= _FRAME_SECONDS:
                        shown_at = time.perf_counter()
                        self._publish(player)
                    continue
                if order is None:
                    return
                self._obey(order)
        except BaseException as error:
            self.crash = error

    def _obey(self, order: Order) -> None:
        self.idle, refusal, result = False, None, None
        try:
            # After a failed start there is nothing to act on.
            result = order.act(self) if self._started == hasattr(self, "player") else None
        except InputError as error:
            refusal = error
        if player := getattr(self, "player", None):
            player.advance()
            self._publish(player)
        if order.done.set_running_or_notify_cancel():
            order.done.set_exception(refusal) if refusal else order.done.set_result(result)

    def _publish(self, player: Player) -> None:
        self.frame = player.frame() or self.frame
        self.idle = not player.moving

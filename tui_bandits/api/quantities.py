"""Quantities: what a component shows. Panels, claims and recordings all read these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, Unpack

from tui_bandits.api.component import Method

Style = Literal["number", "bar", "flag", "line", "param", "hidden"]
Truth = Literal["loss_sum", "gain_sum", "mean_loss", "mean_gain"]


@dataclass(frozen=True)
class Quantity:
    label: str
    help: str = ""
    style: Style = "number"
    after: bool = False  # read once the learner has updated, not when it chooses
    per_round: bool = False  # a field that the engine zeroes before each recorded round
    summary: bool = False  # kept with the running sums, so that a metric can read it
    across: str = "p"  # for the style "line": the quantity across whose bars it is drawn
    radius: str | None = None  # a per-arm quantity, drawn as an interval around this one
    truth: Truth | None = None  # what this estimates, drawn beside it as hidden from the learner
    per_arm: bool = False  # found by the engine: an array, or a method that takes an arm


class Drawing(TypedDict, total=False):
    help: str
    style: Style
    after: bool
    per_round: bool
    summary: bool
    across: str
    radius: str
    truth: Truth


def show(label: str, **drawing: Unpack[Drawing]) -> Any:
    """Declare that a field, a number or an array with one for each arm, is shown."""
    return Quantity(label, **drawing)


def shows(label: str, **drawing: Unpack[Drawing]) -> Callable[[Method], Method]:
    """Show what a method returns. It takes an arm or nothing, and must change nothing.

    A method annotated as returning a component shows all that the component shows.
    """

    def mark(method: Method) -> Method:
        method.quantity = Quantity(label, **drawing)  # type: ignore[attr-defined]
        return method

    return mark


def declared_quantities(cls: type) -> dict[str, Quantity]:
    found: dict[str, Quantity] = {}
    for base in reversed(cls.__mro__):
        for name, member in vars(base).items():
            quantity = getattr(member, "quantity", member)
            if isinstance(quantity, Quantity):
                found[name] = quantity
    return found

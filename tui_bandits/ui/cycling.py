"""For keys that go through a list of choices, round and round."""

from collections.abc import Sequence
from typing import TypeVar

Choice = TypeVar("Choice")


def after(current: Choice, choices: Sequence[Choice], by: int = 1) -> Choice:
    """
    >>> after("c", "abc"), after("c", "abc", -1)
    ('a', 'b')
    """
    return choices[(choices.index(current) + by) % len(choices)]

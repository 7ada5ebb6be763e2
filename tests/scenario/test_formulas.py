import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_bandits import InputError
from tui_bandits.formula import Formula

NAMES = {"K": 2, "t": np.array([1, 2]), "arm": np.array([2, 1]), "p": np.array([[0.25, 0.9], [0.75, 0.1]])}


def value(text):
    return np.asarray(Formula(text).evaluate(lambda name: NAMES.get(name, 1.0))).tolist()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2 * K ^ 3", 17),
        ("-K ** 2", -4),
        ("√(8 · K) ≤ 4", True),
        ("min(p)", [0.25, 0.1]),
        ("sum(p) * max(t, 1.5)", [1.5, 2]),
        ("p[arm]", [0.75, 0.9]),
        ("0.5 < p[1] < 1 and not t == 1", [False, True]),
        ("9 ** 9 ** 9 ** 9", float("inf")),
    ],
)
def test_values(text, expected):
    assert value(text) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("__import__('os')", "unknown function"),
        ("K.real", "only numbers"),
        ("[x for x in p]", "only numbers"),
        ("'text'", "only numbers"),
        ("2K", "product needs"),
        ("0,5", "point, not a comma"),
        ("sqr(2)", "did you mean 'sqrt'"),
        ("p[0]", "numbered 1 to 2"),
        ("K[1]", "takes one arm"),
        ("-" * 100 + "1", "nests"),
        ("(" * 400 + "1" + ")" * 400, "brackets"),
        ("1" * 400, "too large"),
        ("1 + " * 10**5, "longer than"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        value(text)


PIECES = [*"()[],+-*/^<=>.%\0\\é0 9", "**", "1e308", "p", "t", "arm", "min(", "log(", " if ", " else ", " or ", "not "]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_numbers_or_a_message(text):
    with contextlib.suppress(InputError):
        assert np.asarray(value(text)).dtype.kind in "bif"

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_bandits.ui.drawing.axis import Axis
from tui_bandits.ui.drawing.bars import bar, interval
from tui_bandits.ui.drawing.chart import Plot, Series, draw_plot, draw_ruler
from tui_bandits.ui.drawing.glyphs import spelt
from tui_bandits.ui.drawing.numbers import number
from tui_bandits.ui.drawing.pen import Pen, width_of

COLOURS = ("black", "white", "blue", "orange", "green", "purple", "red", "yellow")
PEN, ASCII_PEN = Pen(COLOURS, False, False), Pen(COLOURS, True, True)


def text(line):
    return "".join(segment.text for segment in line)


def test_each_line_is_labelled_where_it_ends():
    x = np.arange(101.0)
    plot = Plot([Series("down", x, 100 - x), Series("x[/K]", x, x)])
    lines = [text(line) for line in draw_plot(ASCII_PEN, plot, 40, 8)]
    assert lines[0].startswith(" 100┤*") and lines[0].rstrip().endswith("* x[/K]")
    assert lines[6].startswith("   0┤*") and lines[6].rstrip().endswith("* down")


def test_a_dashed_line_takes_turns_with_a_line_in_the_same_cells():
    x = np.array([0.0, 1.0])
    dashed, beside = Series("", x, x * 0 + 0.55, dashed=True), Series("", x, x * 0 + 0.5)
    dashes, solid, both = (
        text(draw_plot(PEN, Plot(series, y_range=(0, 1)), 30, 6)[2])[5:]
        for series in ([dashed], [beside], [beside, dashed])
    )
    assert both[::2] == dashes[::2] != solid[::2] and both[1::2] == solid[1::2]


def test_a_short_ruler_has_more_than_one_number():
    assert text(draw_ruler(PEN, Axis(27, 97), 21)).replace("─", " ").split() == ["40", "60", "80"]


def test_a_power_law_is_straight_on_log_axes():
    x = np.geomspace(1, 1e4, 50)
    curved = draw_plot(PEN, Plot([Series("", x, x**0.5)], log_x=True, log_y=True), 40, 8)
    straight = draw_plot(PEN, Plot([Series("", np.log(x), np.log(x))]), 40, 8)
    assert [text(line)[5:] for line in curved[:-1]] == [text(line)[5:] for line in straight[:-1]]


def test_one_spike_among_many_points_is_drawn():
    y = np.zeros(100_000)
    y[54_321] = 1
    assert "*" in text(draw_plot(ASCII_PEN, Plot([Series("", np.arange(1e5), y)]), 30, 6)[0])


@given(
    st.lists(st.tuples(st.floats(), st.floats(), st.floats()), max_size=8),
    st.booleans(),
    st.booleans(),
    st.integers(1, 60),
    st.integers(1, 12),
)
def test_any_numbers_fit_any_size(points, log_x, log_y, width, height):
    x, y, z = np.array(points).reshape(-1, 3).T
    plot = Plot([Series("a long label", np.sort(x), y, band=(y, z))], log_x, log_y, x_label="round")
    lines = draw_plot(PEN, plot, width, height)
    assert len(lines) <= height and all(width_of(line) <= width for line in lines)


@given(st.floats(), st.floats(), st.floats(), st.integers(1, 30))
def test_bars_and_intervals_keep_their_width(a, b, c, width):
    assert width_of(bar(PEN, a, width, "primary", mark=b)) == width
    assert width_of(interval(PEN, a - abs(b), a, a + abs(b), c, width, "primary")) == width


def test_a_bar_is_as_long_as_its_share():
    assert text(bar(PEN, 0.55, 10, "primary", mark=0.85)) == "█████▌  ┊ "


@pytest.mark.parametrize(
    ("value", "written"), [(0.26894, "0.269"), (1234.56, "1,235"), (3e-7, "3e-7"), (-0.0, "0"), (math.inf, "∞")]
)
def test_numbers(value, written):
    assert number(value) == written


def test_symbols_are_spelt_out():
    assert spelt("η·ℓ̂ₜ ≤ √(Δ²)") == "eta*l^_t <= sqrt(Delta^2)" and spelt("2σ√t") == "2 sigma sqrt t"

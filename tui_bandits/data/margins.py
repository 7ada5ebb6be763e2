"""Telling data from what surrounds it: indexes, dates and totals."""

import numpy as np

from tui_bandits.api.component import Floats
from tui_bandits.data.cells import names_a_total, names_an_index
from tui_bandits.data.column import Column
from tui_bandits.errors import InputError

_HEAD = 1000
_KEEP_COLUMN = "leave it out with `ignore`, or keep it by listing the columns in `columns`"


def why_not_data(column: Column, first: bool, features: bool) -> str:
    """What a column plainly is, if not data. Raises where it could be either.

    Among `features`, text is data, and so are columns such as "month" and "total".
    """
    if column.holds_dates:
        return "dates"
    if not features and column.numeric_share == 0:
        return "text"
    if not features and names_a_total(column.name):
        return "totals"
    values = column.values[:_HEAD] if column.numeric_share else np.zeros(0)
    if len(values) > 3:
        values = values[:-1]  # the last row may hold totals
    values = values[np.isfinite(values)]
    return "an index" if len(values) and _is_index(column, values, first, features) else ""


def _is_index(column: Column, values: Floats, first: bool, features: bool) -> bool:
    steps = np.diff(values) * np.sign(values[-1] - values[0])  # the newest row may come first
    whole, steady = bool((values == values.round()).all()), len(values) > 2 and bool((steps > 0).all())
    counting = whole and steady and bool((steps == 1).all())
    if names_an_index(column.name):
        if whole and len(np.unique(values)) == len(values) and (first or values.max() > 1):
            return True
        in_order = bool(steps.any() and (steps >= 0).all())
        if len(column.name) > 1 and values.max() > 1 and (in_order or (whole and not features)):
            return True
        doubtful = first and steady
    elif first and not column.name and counting:
        return True
    else:
        doubtful = counting or (whole and steady and len(values) >= 10)
    if doubtful:
        raise InputError(f"{column} moves one way in every row, as an index does; {_KEEP_COLUMN}")
    return False


def check_last_column(columns: list[Column]) -> str:
    """Refuse a last column that totals the others. Where that could be chance, return a remark."""
    if len(columns) < 3:
        return ""
    *others, last = (column.values[:_HEAD] for column in columns)
    sums = np.sum(others, axis=0)
    for word, expected in (("sum", sums), ("mean", sums / len(others))):
        if np.allclose(last, expected, rtol=1e-3, atol=1e-2 * last.std()) and (distinct := len(np.unique(last))) > 1:
            if all(np.allclose(last, other, rtol=1e-3, atol=1e-2 * last.std()) for other in others):
                continue  # arms that are all alike
            finding = f"{columns[-1]} is the {word} of the other columns"
            if distinct > 3 or last.max() > 1:
                raise InputError(f"{finding}; {_KEEP_COLUMN}")
            return f"{finding}, and is read as data"
    return ""


def find_totals_row(columns: list[Floats]) -> tuple[int, str] | None:
    """A row at either end that holds every column's sum or mean: its index, and which it holds."""
    count = len(columns[0])
    for index, rest in ((count - 1, slice(-1)), (count - 2, slice(-2)), (0, slice(1, None))):
        if len(columns[0][rest]) >= 2:
            for word, holds in (("sums", _holds_sums), ("means", _holds_means)):
                if holds([(column[index], column[rest]) for column in columns]):
                    return index, word
    return None


def _holds_sums(cells: list[tuple[float, Floats]]) -> bool:
    """To within rounding, and with some sum that no single row could have given."""
    return all(
        abs(cell - np.nansum(rest)) <= 2e-3 * abs(cell) + 1e-2 * np.abs(rest[:_HEAD]).mean() for cell, rest in cells
    ) and any(abs(cell) > np.abs(rest).max() for cell, rest in cells)


def _holds_means(cells: list[tuple[float, Floats]]) -> bool:
    """To within rounding, in columns that vary and hold that number nowhere else."""
    return (
        len(cells[0][1]) >= 4
        and all(abs(cell - rest.mean()) <= 1e-2 * rest[:_HEAD].std() + 1e-12 for cell, rest in cells)
        and sum(cell not in rest for cell, rest in cells) > 1
    )

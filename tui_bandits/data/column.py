"""One column of a table: its cells as numbers or as categories, and messages that point into it."""

import functools
from dataclasses import dataclass

import numpy as np
import polars as pl

from tui_bandits.api.component import Floats, Ints, frozen
from tui_bandits.data.cells import GROUPED, MISSING, TRUTHS, is_date, is_meant_as_number, is_missing
from tui_bandits.errors import InputError, brief, one_line

_SAMPLE = 100


@dataclass(eq=False)
class Column:
    name: str  # empty if it has none
    number: int  # its place in the file, from 1
    cells: pl.Series  # stripped text or floats; null where empty
    rows: Ints  # each cell's row in the file, from 1
    decimal: str

    def __str__(self) -> str:
        return f"column {self.number} ({brief(self.name)})" if self.name else f"column {self.number}"

    def fault(self, index: int, problem: str) -> InputError:
        """The error for one cell. `problem` goes on from the cell's content, as in "is negative"."""
        cell = self.cells[int(index)]
        content = "the cell" if cell is None else brief(cell)
        return InputError(f"row {self.rows[index]:,}, {self}: {content} {problem}")

    def refuse(self, wrong: np.ndarray[tuple[int], np.dtype[np.bool_]], problem: str) -> None:
        """Raise the fault of the first cell that is `wrong`, if any is."""
        if wrong.any():
            raise self.fault(int(wrong.argmax()), problem)

    @functools.cached_property
    def sample(self) -> list[str]:
        """Some cells that are not missing, from all along the column."""
        filled = self.cells.drop_nulls()
        spread = filled.gather_every(len(filled) // _SAMPLE + 1).cast(pl.String)
        return [cell for cell in spread.to_list() if not is_missing(cell)]

    @functools.cached_property
    def numeric_share(self) -> float:
        return sum(map(is_meant_as_number, self.sample)) / len(self.sample) if self.sample else 1.0

    @property
    def holds_dates(self) -> bool:
        return self.numeric_share < 0.5 and 2 * sum(map(is_date, self.sample)) > len(self.sample)

    @functools.cached_property
    def values(self) -> Floats:
        """The cells as numbers, with NaN for any that is not plainly one."""
        if self.cells.dtype != pl.String:
            return self.cells.to_numpy()
        text = self.cells.str.replace(",", ".", literal=True) if self.decimal == "," else self.cells
        values = text.cast(pl.Float64, strict=False)
        if values.null_count() > text.null_count():
            text = text.str.to_lowercase().replace(TRUTHS).str.replace(",", ".", literal=True)
            values = text.cast(pl.Float64, strict=False)
        elif self.decimal == ".":
            return values.to_numpy()
        return np.where(self._unclear.to_numpy(), np.nan, values.to_numpy())

    @functools.cached_property
    def _unclear(self) -> pl.Series:
        """Where a cell such as 1,234 has a mark that is not known to be the decimal one."""
        other = {".": ",", ",": r"\."}.get(self.decimal, "[.,]")
        return self.cells.cast(pl.String).str.contains(GROUPED.replace("[.,]", other)).fill_null(False)

    @functools.cached_property
    def missing(self) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
        if self.cells.dtype != pl.String:
            return np.isnan(self.values)
        return self.cells.str.to_lowercase().is_in(MISSING).fill_null(True).to_numpy()

    def numbers(self, *, gaps: bool = False, fix: str = "") -> Floats:
        """Finite numbers, or NaN for a missing cell if `gaps` are allowed. Any other cell is refused."""
        wrong = ~np.isfinite(self.values)
        if gaps and wrong.any():
            wrong &= ~self.missing
        if wrong.any():
            index = int(wrong.argmax())
            if self.cells[index] is None:
                raise self.fault(index, f"is empty, or holds a spreadsheet error; fill it in{fix}")
            if self._unclear[index]:
                raise self.fault(
                    index, 'could be a fraction or a thousand; set decimal = "," or ".", and write no thousands marks'
                )
            raise self.fault(index, f"is not a finite number; correct it{fix}")
        return self.values

    def categories(self) -> tuple[tuple[str, ...], Ints]:
        """The distinct values in order, and each cell's place among them (−1 if it is missing).

        Numbers go by value, and words whatever their case or final full stop. Single letters keep their case.
        """
        present = ~self.missing
        codes = np.full(len(present), -1, dtype=np.int64)
        if self.numeric_share == 1 and (np.abs(self.values[present]) < 2**53).all():
            distinct, codes[present] = np.unique(self.values[present], return_inverse=True)
            return tuple(f"{value:.15g}" for value in distinct.tolist()), codes
        words = self.cells.filter(present).cast(pl.String)
        keys = words.str.normalize("NFKC").str.strip_suffix(".")
        keys = keys.str.to_lowercase().zip_with(keys.str.len_chars() > 1, keys)
        codes[present] = keys.rank("dense").to_numpy().astype(np.int64) - 1
        firsts = np.unique(codes[present], return_index=True)[1]
        return tuple(words.gather(firsts).to_list()), codes

    def arms(self) -> tuple[tuple[str, ...], Ints]:
        """The categories as arms: none missing, and each seen often enough to be one."""
        names, codes = self.categories()
        self.refuse(codes < 0, "is missing, but every row needs one; fill it in, or delete the row")
        if not 2 <= len(names) <= max(20, len(codes) / 2):
            raise InputError(
                f"{self} has {len(names):,} distinct values in {len(codes):,} rows, so it cannot name the arms; "
                "choose a column of two or more categories"
            )
        return tuple(one_line(name).strip() for name in names), frozen(codes)

"""Results as tidy Polars tables, and as CSV or Parquet files."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tui_bandits.analysis.runs.entry import Entry
from tui_bandits.analysis.runs.rates import Rate
from tui_bandits.analysis.runs.result import Result
from tui_bandits.analysis.runs.statistics import Difference, Summary
from tui_bandits.api.component import Floats
from tui_bandits.errors import InputError
from tui_bandits.files import replacing

_ROWS_AT_ONCE = 200_000


def of_runs(entry: Entry, first: int, values: Mapping[str, Floats], params: Mapping[str, Floats]) -> pl.DataFrame:
    """A row for each run from `first` on."""
    runs = len(next(iter(values.values())))
    columns = {name: values.get(name, np.full(runs, np.nan)) for name in entry.columns}
    own = {f"param_{name}": column for name, column in params.items()}
    return _keyed(entry, {"run": np.arange(first, first + runs), **columns, **own})


def of_summary(results: Iterable[Result]) -> Iterator[pl.DataFrame]:
    """A row for each learner, point and metric."""
    for result in results:
        differences = [result.versus_first.get(name, Difference(*[np.nan] * 4)) for name in result.summary]
        columns = {
            "runs": np.full(len(result.summary), result.runs),
            "metric": list(result.summary),
            **dict(zip(Summary._fields, np.array(list(result.summary.values())).T, strict=True)),
            **dict(zip((f"versus_first_{f}" for f in Difference._fields), np.array(differences).T, strict=True)),
        }
        yield _keyed(result.entry, columns)


def of_curves(results: Iterable[Result]) -> Iterator[pl.DataFrame]:
    """A row for each learner, point, metric and sampled round."""
    for result in results:
        for name, curve in result.curves.items():
            yield _keyed(result.entry, {"metric": [name] * len(curve.mean), "t": result.rounds, **curve._asdict()})


def of_rates(rates: Sequence[Rate]) -> Iterator[pl.DataFrame]:
    for rate in rates:
        fit = {name: [value] for name, value in vars(rate).items() if name != "point"}
        rest = {_free(name, fit): [float(value)] for name, value in rate.point.items()}
        yield pl.DataFrame(fit | rest).fill_nan(None)


def stacked(frames: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat([pl.DataFrame(), *frames], how="diagonal_relaxed")


def write(frames: Iterable[pl.DataFrame], path: Path) -> None:
    """Write the frames as one table, holding only a few of them at a time."""
    with replacing(path) as draft, tempfile.TemporaryDirectory(prefix=".", dir=draft.parent) as scratch:
        try:
            pieces = []
            for number, batch in enumerate(_batches(frames)):
                batch.write_parquet(piece := Path(scratch, f"{number}.parquet"), compression="lz4")
                pieces.append(pl.scan_parquet(piece, glob=False, hive_partitioning=False))
            table = pl.concat(pieces, how="diagonal_relaxed", parallel=False)
            if path.suffix == ".parquet":
                table.sink_parquet(draft)
            else:  # a spreadsheet would take such a cell for a formula
                table.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1")).sink_csv(draft)
        except pl.exceptions.ComputeError as error:
            raise InputError(f"cannot write {path}: {error}") from None


def _batches(frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    held: list[pl.DataFrame] = []
    rows = 0
    for frame in frames:
        if rows >= _ROWS_AT_ONCE:
            yield stacked(held)
            held, rows = [], 0
        held.append(frame)
        rows += len(frame)
    yield stacked(held)


def _keyed(entry: Entry, columns: Mapping[str, Any]) -> pl.DataFrame:
    point = {_free(name, columns): value for name, value in entry.point.items()}
    keys = [pl.lit(entry.learner).alias("learner")]
    for name, value in (point | {"horizon": entry.horizon}).items():
        keys.append(pl.lit(value, pl.Int64 if isinstance(value, int) else pl.Float64).alias(name))
    return pl.DataFrame(dict(columns)).fill_nan(None).select(*keys, pl.all())


def _free(name: str, columns: Iterable[str]) -> str:
    """A sweep may use a name, such as `mean`, that a column already has."""
    return f"sweep_{name}" if name in ("learner", *columns) else name

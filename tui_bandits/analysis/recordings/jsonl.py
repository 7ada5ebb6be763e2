"""Recordings as JSON Lines: a header, a line for each round, and a closing line."""

import io
import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tui_bandits.analysis.recordings.header import FORMAT, Header
from tui_bandits.analysis.recordings.log import Columns, Log, read_line
from tui_bandits.errors import InputError, brief

START = f'{{"format": "{FORMAT}"'.encode()
# JSON has no infinity, so the largest float stands for it. NaN is null.
_LARGEST = sys.float_info.max


def write_jsonl(file: BinaryIO, header: Header, blocks: Iterable[Columns]) -> None:
    import polars as pl

    def write_line(value: Any) -> None:
        file.write(json.dumps(value, default=lambda item: np.asarray(item).tolist()).encode() + b"\n")

    write_line(header.to_json())
    rounds = 0
    for block in blocks:
        finite = {
            name: column.clip(-_LARGEST, _LARGEST) if np.isinf(column).any() else column
            for name, column in block.items()
        }
        pl.DataFrame({name: column.T for name, column in finite.items()}).write_ndjson(lines := io.BytesIO())
        file.write(lines.getbuffer())  # written here, so that a full disk is an OSError
        rounds += len(block["t"])
    write_line({"end": {"rounds": rounds}})


class JsonLog(Log):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        with self.opened() as file:
            self.header = Header.from_json(_decoded(read_line(file)))
            start = file.tell()
            self.cut_into_spans(file, start, path.stat().st_size)
            self.rounds = self._find_last_round(file)

    def _find_last_round(self, file: BinaryIO) -> int:
        """Trims the spans to the last whole round, and notes whether the closing line follows it."""
        tail: list[Any] = []
        while self.spans and len(tail) < 3:
            start, end = self.spans.pop()
            file.seek(start)
            content = file.read(end - start)
            while (content := content.rstrip()) and len(tail) < 3:
                before, _, line = content.rpartition(b"\n")
                if isinstance(last := _decoded(line), dict) and type(last.get("t")) is int:
                    self.spans.append((start, start + len(content)))
                    self.cut_off = [item.get("end") for item in tail if isinstance(item, dict)] != [
                        {"rounds": last["t"]}
                    ]
                    return int(last["t"])
                tail.append(last)
                content = before
        raise InputError("it holds no whole round" if len(tail) < 3 else "its last lines are not rounds")

    def parse(self, content: bytes, offset: int) -> Columns:
        import polars as pl

        widths = self.header.columns
        schema = {name: pl.List(pl.Float64) if width else pl.Float64() for name, width in widths.items()}
        try:
            frame = pl.read_ndjson(content, schema=schema)
            if any(frame[name].null_count() for name in widths if widths[name]):
                raise self._fault(content, offset)
            columns = {
                name: frame[name].list.to_array(width).to_numpy().T if width else frame[name].to_numpy()
                for name, width in widths.items()
            }
        except pl.exceptions.PolarsError:
            raise self._fault(content, offset) from None
        return {
            name: np.where(np.abs(column) == _LARGEST, np.copysign(np.inf, column), column)
            if name in self.header.shown
            else column
            for name, column in columns.items()
        }

    def _fault(self, content: bytes, offset: int) -> InputError:
        first = self.line_at(offset)
        for number, line in enumerate(content.split(b"\n"), first):
            if not line.strip():
                continue
            if not isinstance(row := _decoded(line), dict):
                return InputError(f"line {number:,} is not a JSON object")
            for name, width in self.header.columns.items():
                cells = row.get(name) if width else [row.get(name)]
                numeric = isinstance(cells, list) and all(type(cell) in (int, float, type(None)) for cell in cells)
                if not numeric or len(cells or ()) != max(1, width):
                    wanted = f"a list of {width} numbers" if width else "a number"
                    return InputError(f"line {number:,}: `{name}` must be {wanted}, not {brief(row.get(name))}")
        return InputError(f"a line from line {first:,} on is not strict JSON; write null for NaN")


def _decoded(line: bytes) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None

"""Finding the table in a grid of cells, among titles, notes and empty rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from rashomon_lab.ingest import limits, names
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.read import dates

TEXT = pd.StringDtype("pyarrow")
SAMPLE_ROWS = 200
SEPARATORS = "\t;|,"
"""In order of preference: a file of semicolons may also have a comma in every row."""
VALUE = re.compile(r"\W*\d|[A-Za-z]{3,9}\W+\d+\W+\d+$|[A-Za-z]{3}\W\d+$")


@dataclass(frozen=True)
class Layout:
    separator: str
    header_row: int
    """Counts from 1."""
    header: list[str]
    width: int


def find_layout(text: bytes, expected: str | None = None) -> Layout:
    sample = text[: 1 << 22].decode(errors="ignore")
    if "\0" in sample:
        line = sample.count("\n", 0, sample.index("\0")) + 1
        raise InputError(
            f"Line {line} has a NUL character, which text does not. Save the table as CSV, "
            "Parquet or xlsx, or name its encoding with --encoding."
        )
    try:
        splits = {
            mark: list(islice(csv.reader(io.StringIO(sample, ""), delimiter=mark), SAMPLE_ROWS))
            for mark in SEPARATORS
            if mark in sample[: 1 << 16] or mark == ","
        }
    except csv.Error as error:
        raise InputError(f"It cannot be read as a table: {error}. Is a quote left open?") from None
    separator = max(splits, key=lambda mark: _rows_split(splits[mark]))
    rows = splits[separator]
    index = _header_index(rows, expected)
    usual = Counter(len(row) for row in rows[index:] if row).most_common(1)[0][0]
    return Layout(separator, index + 1, rows[index], max(usual, len(rows[index])))


def split_text(text: bytes, expected: str | None) -> tuple[pd.DataFrame, str]:
    """The table in delimited text, all as text, and its separator."""
    limits.enforce("rows", text.count(b"\n") - 1)
    layout = find_layout(text, expected)
    if all(name.startswith(" ") for name in layout.header[1:]):
        # A quote opens a value only if it comes straight after the separator.
        mark = layout.separator.encode()
        text = text.replace(mark + b' "', mark + b'"')
        layout = find_layout(text, expected)
    cells = _read_cells(text, layout).loc[layout.header_row + 1 :]
    if text.count(b'"') % 2:
        for _, column in cells.items():
            if (runs_on := column.str.contains("\n", regex=False)).any():
                raise InputError(f"Row {runs_on.idxmax()} opens a quote that never closes.")
    named = len(layout.header)
    for _, extra in cells.iloc[:, named:].items():
        if (filled := extra.str.contains(r"\w", na=False)).any():
            raise _too_long(filled.idxmax(), layout)
    return tidy(
        layout.header, [each for _, each in cells.iloc[:, :named].items()]
    ), layout.separator


def from_sheet(rows: list[list[Any]], expected: str | None) -> pd.DataFrame:
    head = [[_cell_text(cell) for cell in row] for row in rows[:SAMPLE_ROWS]]
    index = _header_index(head, expected)
    body = pd.DataFrame(rows[index + 1 :], range(index + 2, len(rows) + 1), dtype=object)
    columns = []
    for _, column in body.items():
        is_numeric = all(cell == "" or type(cell) in (int, float) for cell in column)
        columns.append(pd.to_numeric(column) if is_numeric else column.map(_cell_text).astype(TEXT))
    return tidy(head[index], columns)


def tidy(header: Sequence[str], columns: Sequence[pd.Series]) -> pd.DataFrame:
    """Trims text, and drops empty rows, repeated headers and empty columns without a name."""
    kept = []
    for index, (label, column) in enumerate(zip(header, columns, strict=False), 1):
        name = " ".join(label.split())
        if column.dtype == TEXT:
            column = _trimmed(column)
        if name.strip(",;"):
            kept.append((name, column))
        elif column.astype(TEXT).str.contains(r"\w", na=False).any():
            kept.append((f"column {index}", column))
    labels = names.unique(name for name, _ in kept)
    cells = pd.DataFrame(dict(zip(labels, (column for _, column in kept), strict=True)), copy=False)
    is_filled, is_header = np.zeros(len(cells), bool), np.ones(len(cells), bool)
    for name, column in kept:
        is_filled |= ~pd.isna(column.array)
        if column.dtype != TEXT:
            is_header[:] = False
        elif is_header.any():
            is_header &= (column == name).to_numpy(bool, na_value=False)
    is_data = is_filled & ~is_header
    if not is_data.any():
        raise InputError("It has no rows of data.")
    return cells if is_data.all() else cells[is_data]


def whole_text(column: pd.Series) -> pd.Series:
    """As text, with 7.0 written 7."""
    text = column.astype(TEXT)
    return text.str.removesuffix(".0") if column.dtype.kind == "f" else text


def first_values(column: pd.Series, count: int = 20) -> list[str]:
    """As plain strings, which are quick to look at in each of thousands of columns."""
    values = pa.array(column.array if column.dtype == TEXT else whole_text(column.head(count)))
    return values.drop_null()[:count].to_pylist()


def _rows_split(rows: list[list[str]]) -> tuple[int, bool]:
    """Whether a separator splits few, half or most of the rows, and whether a row of words."""
    split = [row for row in rows if len(row) > 1]
    splits_words = any(re.fullmatch(r"\D+", "".join(row)) for row in split)
    return round(2 * len(split) / max(1, sum(map(bool, rows)))), splits_words


def _trimmed(column: pd.Series) -> pd.Series:
    text = pc.call_function("utf8_trim_whitespace", [pa.array(column.array)])
    is_empty = pc.call_function("equal", [text, ""])
    text = pc.call_function("if_else", [is_empty, pa.scalar(None, text.type), text])
    return pd.Series(pd.arrays.ArrowStringArray(text), column.index)


def _header_index(rows: list[list[str]], expected: str | None) -> int:
    """The fullest row above the first that has numbers and dates where the rest have them."""
    filled = {n: row for n, row in enumerate(rows) if any(cell.strip() for cell in row)}
    if not filled:
        raise InputError("It is empty.")
    body = list(filled.values())[len(filled) // 2 :]
    counts = Counter(n for row in body for n, cell in enumerate(row) if VALUE.match(cell))
    valued = [n for n, count in counts.items() if count * 2 > len(body)]
    above: list[int] = []
    for index, row in filled.items():
        cells = [row[n] if n < len(row) else "" for n in valued]
        hits = sum(bool(VALUE.match(cell)) for cell in cells)
        # Series may be named by numbers or dates, but the first column's name is a word.
        has_label = any(map(str.isalpha, row[0])) and not VALUE.match(row[0])
        is_numbered_header = not above and (has_label or not row[0]) and counts[0] * 2 > len(body)
        dated = dates.dates_among(row)
        is_header = is_numbered_header or (dated and not (above and dated[0].isdigit()))
        if hits * 2 >= len(cells) > 0 and not is_header and _continues(filled, index):
            break
        above.append(index)
    else:
        return next(iter(filled))
    if not above:
        raise InputError("Its first row holds values. Add a row of column names above it.")

    def fitness(index: int) -> tuple[bool, int, bool, int]:
        cells = [cell for cell in rows[index] if cell.strip()]
        has_target = len(cells) > 1 and bool(names.matching(expected or "", cells))
        return has_target, len(cells), bool(names.first_of(names.TIME_NAMES, cells)), index

    return max(above, key=fitness)


def _continues(rows: dict[int, list[str]], index: int) -> bool:
    """Whether the row's first cell is of the table's kind, unlike that of "Exported,2024"."""
    later = [row[0] for n, row in rows.items() if n > index]
    starts_with_values = sum(bool(VALUE.match(cell)) for cell in later) * 2 > len(later)
    return not starts_with_values or bool(VALUE.match(rows[index][0]))


def _read_cells(text: bytes, layout: Layout) -> pd.DataFrame:
    columns = [str(index) for index in range(layout.width)]
    ragged: dict[int, str] = {}

    def set_aside(row: Any) -> str:
        ragged[row.number] = row.text
        return "skip"

    table = arrow_csv.read_csv(
        pa.BufferReader(text),
        # Rows are numbered only when they are read in order.
        arrow_csv.ReadOptions(column_names=columns, use_threads=False, block_size=1 << 22),
        arrow_csv.ParseOptions(
            delimiter=layout.separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(columns, pa.large_string())),
    )
    cells = table.to_pandas(types_mapper=lambda _: TEXT)
    cells.index = pd.RangeIndex(1, len(cells) + len(ragged) + 1).difference(list(ragged))
    padded = {}
    for number, line in ragged.items():
        if number <= layout.header_row:
            continue
        row = next(csv.reader([line[: csv.field_size_limit()]], delimiter=layout.separator))
        if any(cell.strip() for cell in row[layout.width :]):
            raise _too_long(number, layout)
        padded[number] = (row + [""] * layout.width)[: layout.width]
    if not padded:
        return cells
    completed = pd.DataFrame(list(padded.values()), list(padded), columns, dtype=TEXT)
    return pd.concat([cells, completed]).sort_index()


def _too_long(number: int, layout: Layout) -> InputError:
    return InputError(
        f"Row {number} has more values than the {len(layout.header)} names in row "
        f"{layout.header_row}. Put quotes around values that hold {layout.separator!r}."
    )


def _cell_text(cell: Any) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)

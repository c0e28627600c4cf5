"""Any supported source to one table with unique column names."""

import lzma
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import narwhals as nw
import pandas as pd
import pyarrow as pa
from narwhals.typing import IntoFrame

from rashomon_lab.ingest import limits, names
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.options import DataOptions
from rashomon_lab.ingest.read import grid

Frame: TypeAlias = IntoFrame
"""A frame of pandas or polars, a pyarrow table, a DuckDB relation: whatever narwhals takes."""
Source: TypeAlias = Path | Frame

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
DATABASES = (".duckdb", ".ddb", ".db")
PARQUET = (".parquet", ".pq", ".parq")


@dataclass(frozen=True, eq=False)
class Table:
    cells: pd.DataFrame
    """Indexed by row number, as an editor or a spreadsheet shows it. Empty text is missing."""
    separator: str | None = None
    notes: tuple[str, ...] = ()


def read_table(source: Source, options: DataOptions) -> Table:
    if isinstance(source, pd.DataFrame):
        return _from_frame(source)
    if not isinstance(source, Path):
        return _from_other_frame(source)
    suffix = source.suffix.lower()
    try:
        if not source.exists():
            raise InputError("There is no such file.")
        if suffix in PARQUET:
            return _read_parquet(source)
        if suffix in DATABASES:
            return _read_database(source, options.table)
        if suffix in WORKBOOKS:
            return _read_workbook(source, options)
        cells, separator = grid.split_text(read_text(source, options), options.target)
        return Table(cells, separator)
    except (OSError, EOFError, lzma.LZMAError, zipfile.BadZipFile, pa.ArrowException) as error:
        raise _unreadable(error) from None


def read_text(path: Path, options: DataOptions) -> bytes:
    """The file's text as UTF-8."""
    from bs4.dammit import UnicodeDammit

    named = [options.encoding] if options.encoding else []
    data = _unpack(path, options.table)
    # The first that fits: the named encoding, that of a byte-order mark, UTF-8, Windows-1252.
    text = UnicodeDammit(data, named, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return (text or "").encode()


def _unpack(path: Path, member: str | None) -> bytes:
    suffix = path.suffix.lower()
    if suffix == ".zip":
        archive = zipfile.ZipFile(path)
        files = [n for n in archive.namelist() if not n.endswith("/") and "__MACOSX" not in n]
        stream = archive.open(_choose(files, member, "file"))
    elif suffix == ".xz":
        stream = lzma.open(path)  # noqa: SIM115
    else:
        limits.enforce("bytes of text", path.stat().st_size)
        stream = pa.input_stream(path, {".gz": "gzip", ".bz2": "bz2", ".zst": "zstd"}.get(suffix))
    blocks, size = [], 0
    with stream:
        while block := stream.read(1 << 24):
            blocks.append(block)
            size += len(block)
            limits.enforce("bytes of text", size)
    return b"".join(blocks)


def _read_parquet(path: Path) -> Table:
    from pyarrow import parquet

    dataset = parquet.ParquetDataset(path)
    limits.enforce("rows", sum(part.count_rows() for part in dataset.fragments))
    return _from_arrow(dataset.read())


def _read_database(path: Path, wanted: str | None) -> Table:
    import duckdb

    # The file's views must not reach other files or the network.
    closed: dict = {"enable_external_access": False, "autoinstall_known_extensions": False}
    try:
        with duckdb.connect(path, read_only=True, config=closed) as database:
            # Otherwise instants, and views that take their dates, follow the machine's zone.
            database.execute("set TimeZone = 'UTC'")
            found = database.sql("select table_schema, table_name from information_schema.tables")
            tables = {t if s == "main" else f"{s}.{t}": (s, t) for s, t in found.fetchall()}
            parts = tables[_choose(list(tables), wanted and wanted.removeprefix("main."), "table")]
            quoted = ".".join('"' + part.replace('"', '""') + '"' for part in parts)
            rows = database.sql(f"from {quoted}")
            limits.enforce("rows", rows.count("*").fetchall()[0][0])
            return _from_other_frame(rows)
    except duckdb.Error as error:
        raise _unreadable(error) from None


def _read_workbook(path: Path, options: DataOptions) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
            # A cover or a page of notes is no rival to a sheet of data.
            tallest = max(sheet.height for sheet in sheets.values())
            rivals = [n for n, s in sheets.items() if s.height * 4 > tallest and s.width > 1]
            name = _choose(list(sheets) if options.table else rivals, options.table, "sheet")
            rows = sheets[name].to_python(skip_empty_area=False)
    except CalamineError as error:
        raise _unreadable(error) from None
    notes = (f'Read the sheet "{name}"; --table names another.',) if len(sheets) > 1 else ()
    return Table(grid.from_sheet(rows, options.target), notes=notes)


def _choose(found: list[str], wanted: str | None, what: str) -> str:
    if not found:
        raise InputError(f"It holds no {what} with data.")
    if wanted:
        return names.find(wanted, found, "--table", what)
    if len(found) > 1:
        raise InputError(f"It holds the {what}s {names.listing(found)}. Choose one with --table.")
    return found[0]


def _from_other_frame(source: Frame) -> Table:
    frame = nw.from_native(source, pass_through=True)
    if not isinstance(frame, nw.DataFrame | nw.LazyFrame):
        raise InputError(
            f"The data is of type {type(source).__name__}, which is not a table. Pass a file's "
            "path, a pandas or polars frame, a pyarrow table or a DuckDB relation."
        )
    table = (frame.collect() if isinstance(frame, nw.LazyFrame) else frame).to_arrow()
    if not frame.implementation.is_duckdb():
        return _from_arrow(table)
    # DuckDB stores no zone with an instant, and labels it with the machine's.
    for index, field in enumerate(table.schema):
        if pa.types.is_timestamp(field.type) and field.type.tz:
            in_utc = table[index].cast(pa.timestamp(field.type.unit, "UTC"))
            table = table.set_column(index, field.name, in_utc)
    return _from_arrow(table)


def _from_arrow(table: pa.Table) -> Table:
    text = {pa.string(): grid.TEXT, pa.large_string(): grid.TEXT}
    return _from_frame(table.to_pandas(types_mapper=text.get, date_as_object=False))


def _from_frame(frame: pd.DataFrame) -> Table:
    limits.enforce("rows", len(frame))
    columns = [(name, frame.iloc[:, position]) for position, name in enumerate(frame.columns)]
    for position, name in enumerate(frame.index.names):
        level = frame.index.get_level_values(position)
        if name not in frame.columns and (name is not None or level.dtype.kind not in "iu"):
            is_time = isinstance(level, pd.DatetimeIndex | pd.PeriodIndex)
            columns.append((name or ("time" if is_time else "index"), level.to_series()))
    labels = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n, _ in columns]
    numbers = pd.RangeIndex(1, len(frame) + 1)
    return Table(grid.tidy(labels, [_typed(each).set_axis(numbers) for _, each in columns]))


def _typed(column: pd.Series) -> pd.Series:
    """Numbers, booleans and times stay as they are, and the rest becomes text."""
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.start_time
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    column = column.infer_objects()
    if column.dtype.kind == "M" and isinstance(column.dtype, pd.ArrowDtype):
        return pa.array(column).to_pandas(date_as_object=False)
    return column if column.dtype.kind in "biufM" else column.astype(grid.TEXT)


def _unreadable(error: Exception) -> InputError:
    reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
    return InputError(f"It cannot be read: {reason.rstrip('.')}.")

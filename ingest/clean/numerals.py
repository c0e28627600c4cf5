"""Columns of text to numbers, however they are spelled."""

from contextlib import suppress
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.ingest.options import DataOptions
from rashomon_lab.ingest.read.files import Table
from rashomon_lab.ingest.read.grid import TEXT

MISSING = [
    *("na", "n/a", "n.a.", "n.a", "nan", "<na>", "nat", "null", "(null)", "none", "nil", "\\n"),
    *("missing", "unknown", "no data", "n/d", "nd", "(blank)", "tbd", "inf", "-inf"),
    *("-", "--", "---", "–", "—", ".", "..", "...", ":", "?", "*"),
    *("#n/a", "#na", "#nv", "#value!", "#div/0!", "#ref!", "#num!", "#null!", "#name?"),
]
FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "wahr", "vrai", "verdadero"), "1"),
    **dict.fromkeys(("false", "f", "no", "n", "falsch", "faux", "falso"), "0"),
}
DECORATION = "[\\s'’$€£¥₹%]|^=|\"|^(?:usd|eur|gbp|chf)|(?:usd|eur|gbp|chf)$"
MARKS = {"point": (".", ","), "comma": (",", ".")}
"""The decimal mark and the thousands mark of each convention."""
PATTERNS = {
    name: rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{group}]\d{{2,3}})*[{group}]\d{{3}})"
    rf"(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:e[+-]?\d+)?"
    for name, (decimal, group) in MARKS.items()
}
EITHER = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_TABLE_MARKS: WeakKeyDictionary[Table, str | None] = WeakKeyDictionary()


@dataclass(frozen=True)
class Numbers:
    values: np.ndarray
    """float64, and NaN where the cell is missing or no number."""
    words: pd.Series
    """The cells that are neither numbers nor missing."""

    def refuse_words(self, advice: str) -> None:
        if len(self.words):
            raise InputError(
                f'"{self.words.name}" should hold numbers, but row {self.words.index[0]} has '
                f'"{self.words.iloc[0]}". {advice}'
            )


def read_numbers(column: pd.Series, table: Table, options: DataOptions) -> Numbers:
    codes = [part.strip().lower() for each in options.missing for part in _codes(each)]
    if column.dtype == TEXT:
        values, words = _parse(column, codes, table, options)
    else:
        values, words = column.to_numpy(np.float64, na_value=np.nan), column.iloc[:0]
    numeric = pd.to_numeric([code.replace(",", ".") for code in codes], errors="coerce")
    numeric = numeric.astype(np.float32 if column.dtype == np.float32 else np.float64)
    # Adding zero turns -0.0 into 0.0, so that equal data has one hash.
    return Numbers(
        np.where(np.isinf(values) | np.isin(values, numeric), np.nan, values + 0.0), words
    )


def _codes(given: str) -> list[str]:
    """A list such as -200,-999, or one code with a decimal comma such as -99,9."""
    whole, _, rest = given.partition(",")
    return [given] if rest.isdigit() and len(rest) < 3 and whole else given.split(",")


def _parse(
    column: pd.Series, codes: list[str], table: Table, options: DataOptions
) -> tuple[np.ndarray, pd.Series]:
    has_plain_points = options.decimal != "comma" and (
        table.separator == "," or not column.str.fullmatch(EITHER).any()
    )
    if has_plain_points:
        with suppress(pa.ArrowInvalid):
            return _floats(column), column.iloc[:0]

    indices, distinct = column.factorize()
    text = pd.Series(distinct).str.normalize("NFKC").str.lower()
    text = text.mask(text.isin(MISSING + codes))
    if text.dropna().isin(list(FLAGS)).all():
        text = text.map(FLAGS).astype(TEXT)
    bare = _undecorated(text)
    mark = options.decimal or _own_mark(bare) or _likely_mark(bare, column, table)
    is_number = bare.str.fullmatch(PATTERNS[mark], na=False)
    decimal, group = MARKS[mark]
    values = _floats(bare.where(is_number).str.replace(group, "").str.replace(decimal, "."))
    values = np.where(text.str.endswith("%", na=False), values / 100, values)
    is_word = np.append((text.notna() & ~is_number).to_numpy(bool), False)
    return np.append(values, np.nan)[indices], column[is_word[indices]]


def _floats(text: pd.Series) -> np.ndarray:
    return np.asarray(pa.array(text.array).cast(pa.float64()))


def _undecorated(text: pd.Series) -> pd.Series:
    bare = text.str.replace(DECORATION, "", regex=True).str.replace("[−–]", "-", regex=True)
    bare = bare.str.replace(r"^\((.+)\)$|^([\d.,]+)-$", r"-\1\2", regex=True)
    # Accounting formats show zero as a currency sign and a dash.
    return bare.mask((bare == "-").fillna(False), "0")


def _own_mark(bare: pd.Series) -> str | None:
    """The convention that more of the values fit."""
    point, comma = (bare.str.fullmatch(PATTERNS[mark]).sum() for mark in MARKS)
    return None if point == comma else "point" if point > comma else "comma"


def _mark_of_table(table: Table) -> str | None:
    """The convention of all the columns that show one. It is worked out once for a table."""
    if table not in _TABLE_MARKS:
        marks = {
            _own_mark(_undecorated(column.head(1000)))
            for _, column in table.cells.items()
            if column.dtype == TEXT
        } - {None}
        _TABLE_MARKS[table] = marks.pop() if len(marks) == 1 else None
    return _TABLE_MARKS[table]


def _likely_mark(bare: pd.Series, column: pd.Series, table: Table) -> str:
    """For a column in which every mark could be either, as in 1.234 or 1,234."""
    is_marked = bare.str.fullmatch(EITHER, na=False)
    if not is_marked.any():
        return "point"
    example = bare[is_marked].iloc[0]
    as_decimal, as_group = ("point", "comma") if "." in example else ("comma", "point")
    if agreed := _mark_of_table(table):
        return agreed
    if as_decimal == "point" and table.separator != ";":
        return "point"
    # Whoever writes 987 beside many such as 1,234, and never 1,23, is marking thousands.
    if is_marked.sum() >= 5 and bare.str.fullmatch(r"-?[1-9]\d\d").any():
        return as_group
    if table.separator == ",":
        return "point"
    raise InputError(
        f'In "{column.name}", {example} could have decimals or thousands. '
        "Add --decimal point or --decimal comma."
    )

"""Text for people: results on stdout, progress on stderr. Users' names stay plain text."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

# Rich would give a notebook each line as a block of HTML, and ask for ipywidgets.
_console = partial(Console, markup=False, emoji=False, highlight=False, force_jupyter=False)
results = _console()
progress = _console(stderr=True)


def plain(text: str) -> str:
    """Spell out the characters that a terminal would obey."""
    return CONTROL.sub(lambda found: repr(found[0])[1:-1], text)


def say(text: str, style: str = "") -> None:
    results.print(plain(text), style=style, soft_wrap=True)


def note(text: str) -> None:
    progress.print(plain(text), soft_wrap=True)


def show_table(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    cells = list(rows)
    for index, name in enumerate(columns):
        is_number = all(isinstance(row[index], int | float | None) for row in cells)
        table.add_column(Text(plain(name)), justify="right" if is_number else "left")
    for row in cells:
        table.add_row(*(Text(plain(_cell(value))) for value in row))
    # Never squeeze a name or a number to fit: a wide table runs on, as in other SQL clients.
    _console(width=1_000_000).print(table)


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}" if abs(value) < 1e5 else f"{value:.15g}"
    return "" if value is None else str(value)

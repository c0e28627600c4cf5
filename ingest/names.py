"""Matching the names that users type, and quoting them back."""

import re
import shlex
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from functools import lru_cache

from rashomon_lab.ingest.errors import InputError

TIME_NAMES = (
    *("ds", "timestamp", "datetime", "date", "time", "time_idx", "time_step", "step", "t"),
    *("period", "year", "month", "week", "day"),
)


@lru_cache(maxsize=1 << 16)
def plain(name: str) -> str:
    """Equal for names that differ only in letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name).casefold())


def matching(wanted: str, names: Collection[str]) -> list[str]:
    return [wanted] if wanted in names else [n for n in names if plain(n) == plain(wanted)]


def find(wanted: str, names: Collection[str], flag: str, what: str = "column") -> str:
    found = matching(wanted, names)
    if len(found) > 1:
        raise InputError(f'{flag} "{wanted}" could be {listing(found)}. Type one exactly.')
    if not found:
        hint = "".join(f' Did you mean "{near}"?' for near in get_close_matches(wanted, names, 1))
        raise InputError(
            f'There is no {what} "{wanted}" for {flag}; found {listing(list(names), 12)}.{hint}'
        )
    return found[0]


def find_all(
    given: Iterable[str], names: Collection[str], flag: str, what: str = "column"
) -> list[str]:
    """Commas separate names, unless the whole text is one."""
    parts = [p for each in given for p in ([each] if matching(each, names) else each.split(","))]
    return list(dict.fromkeys(find(part, names, flag, what) for part in parts))


def first_of(usual: Iterable[str], names: Collection[str]) -> str | None:
    return next((name for wanted in usual for name in matching(wanted, names)), None)


def unique(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    counts: dict[str, int] = {}
    for name in names:
        free = name
        while free in taken:
            counts[name] = counts.get(name, 1) + 1
            free = f"{name}_{counts[name]}"
        taken[free] = None
    return list(taken)


def listing(names: Sequence[str], most: int = 6) -> str:
    shown = ", ".join(f'"{name}"' for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def typed(names: Iterable[str]) -> str:
    """As the value of an option in a shell."""
    return shlex.quote(",".join(names))

import re

REBUILD = (
    "Move the file away, and repeat each study's `rashomon run`: the saved fits rebuild the "
    "warehouse with no training. Then repeat any `rashomon import`."
)
DAMAGE = re.compile(r"Corrupt|checksum|Could not read (all|enough) bytes|Serialization Error")


class RequestError(ValueError):
    """What was asked of the warehouse makes no sense. The message says what would."""


class WarehouseError(RuntimeError):
    """The warehouse cannot do it now: it is locked, out of date, or a write failed."""


class LockedError(WarehouseError):
    """Another program holds the warehouse, or the output folder."""


def refuse_if_damaged(path: object, error: object) -> None:
    if DAMAGE.search(str(error)):
        raise WarehouseError(f"{path} is damaged. {REBUILD} DuckDB says: {first_line(error)}")


def first_line(error: object) -> str:
    """DuckDB's message without the echo of the query that follows it."""
    return " ".join(str(error).split("\n\n")[0].split())

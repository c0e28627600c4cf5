class RequestError(ValueError):
    """What was asked of the warehouse makes no sense. The message says what would."""


class WarehouseError(RuntimeError):
    """The warehouse cannot do it now: it is locked, out of date, or a write failed."""


def first_line(error: object) -> str:
    """DuckDB's message without the echo of the query that follows it."""
    return " ".join(str(error).split("\n\n")[0].split())

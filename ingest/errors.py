from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(ValueError):
    """The user's data or settings cannot be used. The message says why, and what would do."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Puts the file's name before any InputError."""
    try:
        yield
    except InputError as error:
        if not isinstance(source, Path):
            raise
        raise InputError(f"{source}: {error}") from None

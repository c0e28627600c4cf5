"""The `rashomon` command: its start, and how each kind of ending becomes an exit status."""

import atexit
import errno
import gc
import signal
import sys

from rashomon_lab import terminal
from rashomon_lab.cli import claims, reading, writing
from rashomon_lab.cli.app import app
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.warehouse.errors import RequestError

__all__ = ["app", "claims", "main", "reading", "writing"]

BAD_INPUT, UNFINISHED = 2, 3


class Stopped(BaseException):
    """Stands in for KeyboardInterrupt, which libraries catch and carry on from."""


def main() -> None:
    # The libraries load so many objects that Python's usual collecting, and its last, take seconds.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)
    try:
        app()
    except (InputError, RequestError) as error:
        _end(BAD_INPUT, str(error))
    except Stopped:
        _end(
            UNFINISHED, "Stopped. Finished fits are saved, and the same command goes on from them."
        )
    except OSError as error:
        hint = " Free some space, and run the same command again." * (error.errno == errno.ENOSPC)
        _end(UNFINISHED, f"Could not finish: {error}.{hint}")
    except RuntimeError as error:
        _end(UNFINISHED, str(error))
    except Exception:
        # Python's own status would be 1, which says that a claim does not hold.
        terminal.progress.print_exception()
        _end(UNFINISHED, "Could not finish, because of the fault above.")


def _stop(number: int, _: object) -> None:
    signal.signal(number, signal.SIG_DFL)  # A second one ends the process at once.
    raise Stopped


def _end(status: int, message: str) -> None:
    terminal.note(message)
    sys.exit(status)

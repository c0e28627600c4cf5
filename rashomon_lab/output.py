"""The folder that `--out` names."""

import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.warehouse.errors import LockedError

DEFAULT_OUT = Path("rashomon-out")

log = logging.getLogger("rashomon_lab")

PAGE_START = re.compile(rb"<!doctype html>.*Rashomon Lab</title>", re.S)
LOG_START = re.compile(rb"\Z|[\d:, -]{24}(.*: \d+ of \d+ fits to do|Wrote .*report.html|Stopped)")


def _is_free(path: Path, ours: re.Pattern[bytes]) -> bool:
    """Whether there is no such file, or one that begins as ours do."""
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        return bool(ours.match(file.read(4096)))


@dataclass(frozen=True)
class Output:
    folder: Path

    @classmethod
    def at(cls, out: str | PathLike[str]) -> "Output":
        return cls(Path(out).expanduser().absolute())

    @property
    def warehouse(self) -> Path:
        """`--out` may name a warehouse file that was moved or renamed."""
        return self.folder if self._is_warehouse else self.folder / "warehouse.duckdb"

    @property
    def report(self) -> Path:
        return self._part("report.html")

    @property
    def results(self) -> Path:
        return self._part("results")

    @property
    def models(self) -> Path:
        return self._part("models")

    @property
    def log(self) -> Path:
        """A run.log of the user's own is left alone."""
        usual = self._part("run.log")
        return usual if _is_free(usual, LOG_START) else self._part(".rashomon") / "run.log"

    @property
    def may_write_report(self) -> bool:
        return _is_free(self.report, PAGE_START)

    @property
    def dbt(self) -> Path:
        return self._part(".rashomon") / "dbt"

    @property
    def scratch(self) -> Path:
        return self._part(".rashomon") / "scratch"

    @property
    def _is_warehouse(self) -> bool:
        return self.folder.suffix == ".duckdb" and not self.folder.is_dir()

    def _part(self, name: str) -> Path:
        if self._is_warehouse:
            return self.folder.with_name(f"{self.folder.stem}-out") / name
        return self.folder / name

    def require_warehouse(self) -> None:
        if not self.warehouse.is_file():
            raise InputError(
                f"There is no {self.warehouse}. "
                "Make one with `rashomon run` or `rashomon demo`, or name its folder with --out."
            )

    @contextmanager
    def exclusive(self, needs_report: bool = True) -> Iterator[None]:
        """Be the only writer. The system frees the lock however the process ends."""
        import filelock  # Slow to import, and commands that only read never get here.

        from rashomon_lab.warehouse.database import refuse_a_strangers

        refuse_a_strangers(self.warehouse)
        if needs_report and not self.may_write_report:
            raise InputError(
                f"{self.report} is not ours to overwrite. Move it, or choose another --out."
            )
        try:
            self.scratch.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"--out {self.folder} cannot be used: {error.strerror}.") from None
        try:
            lock = filelock.FileLock(self.scratch.with_name("lock"), timeout=0).acquire()
        except filelock.Timeout:
            raise LockedError(
                f"Another rashomon command is writing to {self.folder}. "
                "Wait for it, or choose another --out."
            ) from None
        with lock, self._logging():
            self._clear_scratch()  # Of a run that was killed.
            try:
                yield
            finally:
                self._clear_scratch()

    def _clear_scratch(self) -> None:
        for folder in self.scratch.iterdir():
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def _logging(self) -> Iterator[None]:
        handler = logging.FileHandler(self.log, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.setLevel(logging.INFO)
        log.propagate = False
        log.addHandler(handler)
        try:
            yield
        except BaseException:
            log.exception("Stopped")
            raise
        finally:
            log.removeHandler(handler)
            handler.close()

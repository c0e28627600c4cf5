"""The folder that `--out` names."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from rashomon_lab.ingest.errors import InputError
from rashomon_lab.warehouse.errors import WarehouseError

log = logging.getLogger("rashomon_lab")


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
        return self._part("run.log")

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
    def exclusive(self) -> Iterator[None]:
        """Be the only writer. The system frees the lock however the process ends."""
        import filelock  # Slow to import, and commands that only read never get here.

        if self.report.exists() and not (self.warehouse.exists() or self.scratch.exists()):
            raise InputError(f"{self.report} is not ours to overwrite. Choose another --out.")
        try:
            self.scratch.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(f"--out {self.folder} cannot be used: {error.strerror}.") from None
        try:
            lock = filelock.FileLock(self.scratch.with_name("lock"), timeout=0).acquire()
        except filelock.Timeout:
            raise WarehouseError(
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

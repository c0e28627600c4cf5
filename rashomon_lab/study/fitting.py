"""Run the fits that a study lacks, and save each as it finishes."""

import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from functools import lru_cache
from pathlib import Path
from typing import Any

import loky
from rich import progress as bars

from rashomon_lab import terminal
from rashomon_lab.ingest.design.design import Design
from rashomon_lab.ingest.design.window import Window
from rashomon_lab.output import Output, log
from rashomon_lab.settings import Settings
from rashomon_lab.study import checkpoints
from rashomon_lab.study.checkpoints import Files, Fit, Plan
from rashomon_lab.study.identity import setting
from rashomon_lab.study.preloading import preload
from rashomon_lab.training.engines import ENGINES
from rashomon_lab.training.executors import Workers, dask_workers, local_workers, run_jobs
from rashomon_lab.training.job import Job
from rashomon_lab.training.memory import available_memory
from rashomon_lab.training.options import TrainingOptions

COPIES_OF_DATA = 10
"""What the libraries make of the training rows, roughly."""


class RunError(RuntimeError):
    """The run could not finish. What it did is saved."""


def fit_missing(
    missing: Sequence[tuple[Plan, Fit]],
    build_window: Callable[[int], Window],
    design: Design,
    settings: Settings,
    models: Mapping[str, Any],
    out: Output,
) -> list[Files]:
    if not missing:
        return []
    options = TrainingOptions(**settings.model_dump(include=set(TrainingOptions.model_fields)))
    plans = {plan.engine: plan for plan, _ in missing}
    window = lru_cache(1)(build_window)

    def jobs(cores: int | None) -> Iterator[Job]:
        # All engines of a window in a row, so that it is built once.
        for plan, fit in sorted(missing, key=lambda each: each[1][1]):
            yield Job(
                engine=plan.engine,
                seed=fit[0],
                window=window(fit[1]),
                options=options,
                own_models=models,
                widest_eps=setting(plan, "explained_eps"),
                settings={"data_hash": plan.data_hash} | plan.settings,
                trained_for=setting(plan, "trained_for"),
                cores=cores,
                scratch=None if settings.scheduler else out.scratch,
                keep_models_in=plan.folder(out.models, fit) if options.keep_models else None,
            )

    saved, failures = [], []
    with _workers(settings, missing, design) as workers, _progress_bar() as bar, ExitStack() as end:
        counter = bar.add_task("Fitting", total=len(missing))
        for count, (job, outcome) in enumerate(run_jobs(jobs(workers.cores), workers), 1):
            if count == 1:
                end.callback(preload(out).join)
            name = f"{job.engine}, seed {job.seed}, window {job.window.window_id}"
            folder = plans[job.engine].folder(out.results, (job.seed, job.window.window_id))
            if isinstance(outcome, BaseException):
                failures.append(f"{name}: {_record_failure(folder, outcome)}")
            else:
                saved.append(checkpoints.save_result(folder, outcome, out.scratch))
                if not len(outcome["models"]):
                    terminal.note(f"No model was finished in {name}: it needs a larger --budget.")
            ending = "Failed" if isinstance(outcome, BaseException) else "Fitted"
            log.info("%s %s of %s", ending, name, settings.study)
            bar.advance(counter)
            if bar.disable:
                left = bar.tasks[0].elapsed * (len(missing) / count - 1)  # type: ignore[operator]
                terminal.note(f"{ending} {name} ({count} of {len(missing)}, {left:,.0f} s left)")
    if failures:
        raise RunError(
            f"{len(failures)} of {len(missing)} fits failed; the first was {failures[0]}. "
            f"The same command again does only those. Details are in {out.log}."
        )
    return saved


def _workers(
    settings: Settings, missing: Sequence[tuple[Plan, Fit]], design: Design
) -> AbstractContextManager[Workers]:
    if settings.scheduler:
        return dask_workers(settings.scheduler)
    processes = min(settings.jobs, len(missing))
    if processes > 1:
        data = 4 * len(design.splits[-1].train) * len(design.features)  # Bytes, as float32.
        need = max(ENGINES[plan.engine] for plan, _ in missing) * 1e9 + COPIES_OF_DATA * data
        allowed = max(1, min(loky.cpu_count(), int(available_memory() // need)))
        if allowed < processes:
            terminal.note(f"Running {allowed} at once: cores or memory allow no more.")
            processes = allowed
    return local_workers(processes)


def _progress_bar() -> bars.Progress:
    console = terminal.progress
    return bars.Progress(
        bars.TextColumn("{task.description}"),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(),
        console=console,
        speed_estimate_period=float("inf"),  # A fit can take longer than any shorter period.
        redirect_stdout=False,
        disable=not console.file.isatty(),
    )


def _record_failure(folder: Path, error: BaseException) -> str:
    log.error("".join(traceback.format_exception(error)))
    reason = f"{type(error).__name__}: {error}".splitlines()[0].rstrip(".")
    checkpoints.save_failure(folder, reason)
    return reason

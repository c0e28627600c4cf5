"""What decides a fit's result, and whether a run asks for the fits that a study has."""

import json
from collections.abc import Mapping
from typing import Any
from uuid import uuid4

from rashomon_lab.ingest.design.design import Design
from rashomon_lab.ingest.design.options import DesignOptions
from rashomon_lab.ingest.errors import InputError
from rashomon_lab.settings import Settings, option
from rashomon_lab.study.checkpoints import Plan, digest
from rashomon_lab.study.fingerprint import fingerprint
from rashomon_lab.training.engines import engine_module

SHARED = [name for name in DesignOptions.model_fields if name != "group"]
"""What all engines of a study must agree on. Groups only change how values are summed."""
KEPT = ("revision", "catalogue", "explained_eps", "trained_for")
"""What the first run of a study settles. Later runs go on with it, and are not asked."""
REVISION = 2
"""Of the way that windows and features are built."""
LEAST_EXPLAINED_EPS = 0.3
UNSURE = "unsure-"
"""Begins the fingerprint of a model whose changes could go unnoticed."""
BEFORE = {
    "form": "level",
    "features": "basic",
    "revision": 1,
    "catalogue": 1,
    "explained_eps": LEAST_EXPLAINED_EPS,
    "trained_for": "mae",
}
"""What fits that lack a setting were made with. Any other that they lack was off."""
FIRST_DEFAULTS = {
    "form": "level",
    "features": "basic",
    "max_models": 20,
    "absent": "missing",
    "task": "regression",
}
"""What a command that leaves these out meant when it made a study of the first revision."""


def new_plan(settings: Settings, engine: str, design: Design, models: Mapping[str, Any]) -> Plan:
    module = engine_module(engine)
    names = {*SHARED, "method", "sampled_rows", "interactions", "refits", *module.SETTINGS}
    decisive = settings.model_dump(mode="json", include=names) | {
        "models": {name: fingerprint(m) or UNSURE + uuid4().hex for name, m in models.items()},
        "form": design.form,
        "features": settings.features or "full",
        "trained_for": settings.metric or usual_metric(design.task),
        "task": design.task,
        "positive": design.panel.positive,
        "revision": REVISION,
        "catalogue": getattr(module, "CATALOGUE", 1),
        "explained_eps": max([LEAST_EXPLAINED_EPS, *settings.eps]),
    }
    features = list(design.features["feature"])
    windows = tuple(digest([split.key, features]) for split in design.splits)
    canonical = {name: _canonical(name, value) for name, value in decisive.items()}
    cutoffs = tuple(split.cutoffs for split in design.splits)
    study = str(settings.study)
    return Plan(study, engine, canonical, settings.seeds, windows, design.data_hash, cutoffs)


def usual_metric(task: str) -> str:
    return "log_loss" if task == "classification" else "mae"


def is_first_revision(plan: Plan) -> bool:
    return bool(setting(plan, "revision") == 1)


def with_defaults(settings: Settings, defaults: Mapping[str, Any]) -> Settings:
    unset = {name: value for name, value in defaults.items() if getattr(settings, name) is None}
    return settings.model_copy(update=unset)


def setting(plan: Plan, name: str) -> Any:
    return plan.settings.get(name, BEFORE.get(name))


def is_unsure(plan: Plan) -> bool:
    return any(each.startswith(UNSURE) for each in plan.settings["models"].values())


def changes(earlier: Plan, wanted: Plan) -> set[str]:
    """In words. Plans of two engines are compared only on what engines share."""
    is_same_engine = earlier.engine == wanted.engine
    found = {
        _describe_change(name, setting(earlier, name), value)
        for name, value in wanted.settings.items()
        if (name not in KEPT if is_same_engine else name in SHARED)
        and not _is_same(name, earlier, value)
    }
    has_keys = any(earlier.windows)
    if earlier.data_hash != wanted.data_hash and earlier.windows != wanted.windows:
        found.add("the data has changed (--append adds later rows)")
    elif not found and has_keys and earlier.windows != wanted.windows:
        is_longer = len(earlier.windows) > len(wanted.windows)
        found.add(
            "it has appended windows (--append goes on with them)"
            if is_longer
            else "its windows or features were built by an earlier version"
        )
    return found


def name_taken(study: str, how: str, more: str = "") -> InputError:
    advice = "Name this one with --study, or add --replace to put it in that one's place."
    return InputError(f'The study "{study}" is stored {how}. {advice} {more}'.strip())


def _is_same(name: str, earlier: Plan, value: Any) -> bool:
    if name not in earlier.settings and name not in BEFORE:
        return not value or value == FIRST_DEFAULTS.get(name)
    old = _canonical(name, setting(earlier, name))
    return not _changed_models(old, value) if name == "models" else bool(old == value)


def _canonical(name: str, value: Any) -> Any:
    """One spelling of `--known a,b` and `--known b --known a`."""
    if name in ("time", "id", "known", "ignore", "missing", "by", "explain"):
        parts = [part.strip() for each in value for part in each.split(",")]
        return parts if name in ("time", "id") else sorted(set(parts))
    return sorted(value) if name in ("lags", "rolling", "real") else value


def _changed_models(old: dict[str, str], new: dict[str, str]) -> list[str]:
    """Two unsure fingerprints are no change to refuse, and no reason to reuse a fit either."""
    return sorted(
        name
        for name in old | new
        if old.get(name) != new.get(name)
        and not (old.get(name, "").startswith(UNSURE) and new.get(name, "").startswith(UNSURE))
    )


def _describe_change(name: str, old: Any, new: Any) -> str:
    if name == "models":
        return f"your own models have changed ({', '.join(_changed_models(old, new))})"
    old, new = (
        "unset" if value in (None, []) else json.dumps(value, ensure_ascii=False)
        for value in (old, new)
    )
    return f"{option(name)} was {old} and is now {new}"

"""SHAP values and scores made elsewhere, checked and shaped as the warehouse's raw tables."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from rashomon_lab.dbt_project.definitions import metrics, score_columns
from rashomon_lab.ingest import names
from rashomon_lab.ingest.clean import times
from rashomon_lab.ingest.clean.numerals import read_numbers
from rashomon_lab.ingest.errors import InputError, naming
from rashomon_lab.ingest.imports.stored import Stored
from rashomon_lab.ingest.options import DataOptions
from rashomon_lab.ingest.read.files import Source, Table, read_table
from rashomon_lab.ingest.read.grid import whole_text

Tables = dict[str, pd.DataFrame | pa.Table]

MODEL = ["study", "engine", "seed", "window", "model"]
EXPLANATION = [*MODEL, "method"]
LABELS = [*EXPLANATION, "feature", "family"]
ALIASES = {
    "window": ("window_id", "fold"),
    "value": ("shap_value", "shap"),
    "method": ("explainer",),
    **{f"val_{metric}": (metric,) for metric in metrics()},
}


def read_import(
    shap: Source,
    scores: Source,
    study: str | None = None,
    stored: Callable[[str], Stored] = lambda _: Stored(),
) -> dict[str, Tables]:
    """Raw tables with natural keys, by study, of the windows that are not `stored`.

    Any fault refuses both files whole.
    """
    with naming(shap):
        values = _read(
            shap, ["model", "window", "feature", "value", "method"], ["row_id", "feature_value"]
        )
    with naming(scores):
        models = _read(scores, ["model", "window"], list(score_columns()))
    default = shap.name.partition(".")[0] if isinstance(shap, Path) else ""
    _complete_keys(values, models, {"study": study or default or "imported"})
    with naming(scores):
        _check_scores(models)
    with naming(shap):
        _check_values(values, models)

    found = list(models["study"].unique())
    if study and len(found) > 1:
        found = [names.find(study, found, "--study", "study")]
    studies = {}
    for name in found:
        own = values[values["study"] == name]
        if own.empty:
            raise InputError(f'The study "{name}" has scores but no SHAP values.')
        studies[study or name] = _tables(
            own, models[models["study"] == name], shap, stored(study or name)
        )
    return studies


def _read(source: Source, required: list[str], optional: list[str]) -> pd.DataFrame:
    """Labels come as categories, since the long table repeats them millions of times."""
    table = read_table(source, DataOptions())
    columns = {}
    for name in dict.fromkeys([*required, *optional, *MODEL, "family"]):
        found = names.first_of((name, *ALIASES.get(name, ())), list(table.cells))
        if found:
            columns[name] = _column(name, table.cells[found], table)
        elif name in required:
            hint = " If each feature has a column, stack them first, as pandas' melt does."
            raise InputError(
                f'It has no column "{name}". It needs {", ".join(required)}, and has '
                f"{names.listing(list(table.cells), 12)}.{hint * (name == 'feature')}"
            )
    frame = pd.DataFrame(columns, table.cells.index, copy=False)
    for name in (name for name in LABELS if name in frame and name != "family"):
        _refuse(frame, frame[name].isna(), f"no {name}")
    return frame


def _column(name: str, cells: pd.Series, table: Table) -> pd.Categorical | np.ndarray:
    if name in LABELS:
        codes, distinct = cells.factorize()
        same, labels = whole_text(pd.Series(distinct)).factorize()
        return pd.Categorical.from_codes(np.append(same, -1)[codes], labels.astype(object))
    numbers = read_numbers(cells, table, DataOptions())
    if name == "feature_value":  # One column holds the values of all features, text among them.
        return pd.Series(numbers.values, cells.index, object).fillna(numbers.words).to_numpy()
    numbers.refuse_words("Correct that row.")
    return numbers.values


def _complete_keys(values: pd.DataFrame, models: pd.DataFrame, given: dict[str, str]) -> None:
    for key, default in ({"engine": "imported", "seed": "0"} | given).items():
        known = [label for each in (values, models) if key in each for label in each[key].unique()]
        for frame in (frame for frame in (values, models) if key not in frame):
            if len(known) > 1:
                raise InputError(
                    f'Only one of the two files has the column "{key}", and there it holds '
                    f"{names.listing(known)}. Add it to the other."
                )
            frame[key] = pd.Categorical.from_codes(np.zeros(len(frame), "i1"), known or [default])


def _metric(models: pd.DataFrame) -> str:
    """The one that chooses the members."""
    for name in ("mae", "log_loss", "auc", "brier"):
        if f"val_{name}" in models:
            return name
    raise InputError(
        'It has no column "val_mae". It needs model, window and val_mae, or for classifiers '
        "val_log_loss or val_auc."
    )


def _check_scores(models: pd.DataFrame) -> None:
    score = f"val_{_metric(models)}"
    _refuse(models, models.duplicated(MODEL), "a repeated key")
    _refuse(models, models[score].isna(), f"a {score} that is missing or not finite")
    for name in (name for name in ("val_auc", "test_auc") if name in models):
        _refuse(models, (models[name] < 0) | (models[name] > 1), f"a {name} outside 0 to 1")
    _refuse(models, ~models["seed"].str.fullmatch(r"\d{1,9}"), "a seed that is no whole number")
    for name, (_, metric) in score_columns().items():
        if name in models and not metrics()[metric].get("is_gain"):
            _refuse(models, models[name] < 0, f"a negative {name}")


def _check_values(values: pd.DataFrame, models: pd.DataFrame) -> None:
    _refuse(values, values["value"].isna(), "a value that is missing or not finite")
    row_id = values.get("row_id", pd.Series(np.nan, values.index))
    _refuse(values, row_id % 1 > 0, "a row_id that is no whole number")
    _refuse(
        values,
        row_id.isna() & (values["value"] < 0),
        "a negative importance",
        "Give mean |SHAP|, or add a column row_id for signed values of single rows.",
    )
    explanation = values.groupby(EXPLANATION, observed=True, sort=False).ngroup()
    keys = pd.DataFrame({"of": explanation, "row": row_id, "feature": values["feature"]})
    _refuse(values, keys.duplicated(), "a repeated key", "Is a study, engine or seed unnamed?")
    is_mixed = row_id.isna() & row_id.notna().groupby(explanation).transform("any")
    _refuse(values, is_mixed, "no row_id, unlike the rest of that explanation")
    firsts = values[~explanation.duplicated()]
    scored = set(models[MODEL].itertuples(index=False, name=None))
    is_scored = [key in scored for key in firsts[MODEL].itertuples(index=False, name=None)]
    _refuse(firsts, ~np.array(is_scored), "a model without a score", "Add it to --scores.")


def _refuse(frame: pd.DataFrame, is_bad: Any, what: str, advice: str = "") -> None:
    if is_bad.any():
        row = frame.iloc[int(np.argmax(is_bad))].dropna()
        key = ", ".join(f'{name} "{row[name]}"' for name in LABELS[:-1] if name in row)
        more = f", like {is_bad.sum() - 1:,} more" if is_bad.sum() > 1 else ""
        raise InputError(
            f"Row {row.name} has {what}{more}: {key}. Nothing was loaded. {advice}".strip()
        )


def _tables(values: pd.DataFrame, models: pd.DataFrame, source: Source, stored: Stored) -> Tables:
    dated = _in_time_order(list(dict.fromkeys([*stored.windows, *models["window"].unique()])))
    windows, window_ids = list(dated), stored.new_windows(dated)
    if not window_ids:
        return {}
    if windows[: len(stored.windows)] != stored.windows:
        raise InputError(
            f'The window "{next(iter(window_ids))}" comes before "{stored.windows[-1]}", '
            "and --append adds only later ones. Import all windows together, with --replace."
        )
    values, models = (each[each["window"].isin(window_ids)] for each in (values, models))

    def keyed(frame: pd.DataFrame) -> pd.DataFrame:
        """With the warehouse's keys."""
        ids = {
            name: np.array([number(label) for label in frame[old].cat.categories], np.int32)[
                frame[old].cat.codes
            ]
            for name, old, number in (
                ("window_id", "window", lambda label: window_ids.get(label, -1)),
                ("seed", "seed", int),
            )
        }
        return frame.drop(columns=["study", "window"]).assign(**ids).reset_index(drop=True)

    if "family" not in models and "family" in values:
        models = models.merge(values[[*MODEL, "family"]].drop_duplicates(MODEL), "left", on=MODEL)
        models = models.astype({"window": "category", "seed": "category"})
    stem = models["model"].astype(str).str.replace(r"(?<=.)[\W_\d].*", "", regex=True)
    family = (
        models["family"].astype(object).where(models["family"].notna(), stem)
        if "family" in models
        else stem
    )
    models, values = keyed(models.assign(family=family)), keyed(values)
    fit = ["engine", "seed", "window_id"]
    explanation = [*fit, "model", "method"]
    if "row_id" not in values:
        values["row_id"] = np.nan
    counts = values.groupby(explanation, observed=True, sort=False)["row_id"].nunique()
    explanations = counts.astype("Int64").where(counts > 0).reset_index(name="n_rows")
    by_row, columns = values["row_id"].notna(), [*explanation, "feature", "value"]
    long = {
        "shap_values": values.loc[by_row, [*columns, "row_id"]].astype({"row_id": np.int64}),
        "importances": values.loc[~by_row, columns],
    }
    if "feature_value" in values:
        long["feature_values"] = _feature_values(values[by_row])
    notes = [f"Windows 0 to {len(windows) - 1} are the files' {names.listing(windows, 24)}."]
    data_name = source.name if isinstance(source, Path) else None
    study = {"source": "imported", "data_name": data_name, "notes": notes}
    if metrics()[_metric(models)].get("of_classes"):
        # A study that is appended to keeps the metric that was chosen for it.
        study |= {"task": "classification", "metric": None if stored.windows else _metric(models)}
    small = {
        "studies": pd.DataFrame([study]),
        "features": stored.features_with(values["feature"].unique()),
        "windows": pd.DataFrame(
            [(number, label, dated[label]) for label, number in window_ids.items()],
            columns=["window_id", "label", "test_start"],
        ).astype({"test_start": "M8[us]"}),
        "fits": models[fit].drop_duplicates(),
        "models": models,
        "explanations": explanations.assign(status="done", is_finite=True),
    }
    return {
        name: pa.Table.from_pandas(frame, preserve_index=False)
        for name, frame in (small | long).items()
        if len(frame)
    }


def _feature_values(values: pd.DataFrame) -> pd.DataFrame:
    key = ["window_id", "row_id", "feature"]
    rows = values[[*key, "feature_value"]].dropna().drop_duplicates().astype({"row_id": np.int64})
    if (is_repeated := rows.duplicated(key)).any():
        row = rows[is_repeated].iloc[0]
        raise InputError(
            f'row_id {row["row_id"]} of one window has two values of "{row["feature"]}". '
            "A row_id must mean the same row for every model. Nothing was loaded."
        )
    given = rows.pop("feature_value")
    number = pd.to_numeric(given, errors="coerce")
    is_text = number.isna().groupby(rows["feature"], observed=True).transform("any")
    label = given.astype(str).str.removesuffix(".0").where(is_text).astype("string")
    codes = label.factorize(sort=True)[0].astype(float)
    return rows.assign(value=number.mask(is_text, codes), label=label)


def _in_time_order(labels: list[str]) -> dict[str, Any]:
    """By number or date, by the numbers in names such as fold10, or else as they first appear.

    Each has its date, or None.
    """
    dates: Any = [None] * len(labels)
    column = pd.Series(labels, dtype="string[pyarrow]", name="window")
    numbers = pd.to_numeric(column, errors="coerce")
    if numbers.notna().all():
        order = numbers.to_numpy(float)
    elif times.is_dated(column):
        try:
            read = times.read_times(column.to_frame(), np.zeros(len(labels)), DataOptions())
            order, dates = read.order, dates if read.local is None else read.local
        except InputError:
            raise InputError(
                f"The order of the windows {names.listing(labels)} is unclear. Write them as "
                "numbers, or as dates such as 2024-01-31."
            ) from None
    elif len({re.sub(r"\d+", "0", label) for label in labels}) == 1:
        return dict.fromkeys(sorted(labels, key=lambda s: [int(n) for n in re.findall(r"\d+", s)]))
    else:
        return dict.fromkeys(labels)
    return {labels[index]: dates[index] for index in np.argsort(order, kind="stable")}

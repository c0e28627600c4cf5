"""Studies that each put one rule of the verdict to the test."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tests.synthetic import Model, study, trained_study

ABC = ["a", "b", "c", "d"]
USUAL = (8.0, 4.0, 2.0, 1.0)
SWAPPED = (4.0, 8.0, 2.0, 1.0)
ODD_NAMES = ['it\'s "q"', "{{ x }}", "100%s", "温度"]


def imported(name, charts, windows=(0, 1), features=ABC, extra=(), **keywords):
    """A model for each chart in each window."""
    models = [
        Model(f"m{n}", chart, 1 + n / 1000, window, family=f"family {n % 2}")
        for window in windows
        for n, chart in enumerate(charts)
    ]
    return study(name, [*models, *extra], features, **keywords)


def edited(planted, table, edit):
    tables = dict(planted.tables)
    tables[table] = [edit(pd.concat(tables[table], ignore_index=True))]
    return replace(planted, tables=tables)


def with_naives(planted, **forecasts):
    def edit(rows):
        for naive, values in forecasts.items():
            rows.loc[rows.naive == naive, "prediction"] = values
        return rows

    return edited(planted, "naive_forecasts", edit)


def from_importances():
    other_engine = [
        Model(f"m{n}", SWAPPED, 1 + n / 1000, window, engine="other", method="native")
        for n, window in np.ndindex(3, 2)
    ]
    each_seed = list(np.ndindex(3, 2))
    twenty = np.arange(20.0, 0, -1)
    later = [
        Model(f"m{n}", [18, 19, 20, *twenty[3:]], 1 + n / 1000, 1, family="family 0")
        for n in range(3)
    ]
    return [
        imported("agreed", [USUAL] * 3),
        imported("odd names", [USUAL] * 3, features=ODD_NAMES),
        imported("four of five", [USUAL] * 4 + [SWAPPED]),
        imported("three of four", [USUAL] * 3 + [SWAPPED]),
        imported("three and a blank", [USUAL] * 3 + [None]),
        imported("unsound dissenter", [USUAL] * 7 + [SWAPPED, np.multiply(SWAPPED, 1e6)]),
        imported("two dissenters", [USUAL] * 3 + [SWAPPED, (8, 2, 4, 1)]),
        imported("tied", [(8, 8, 2, 1)] * 3),
        imported("all zero", [(0, 0, 0, 0)] * 3),
        imported("one driver", [(8, 0.1, 0.2, 0), (8, 0.2, 0.1, 0), (8, 0, 0.1, 0.2)]),
        imported("scrambled", [USUAL, USUAL[::-1], (2, 8, 1, 4)]),
        imported("one window", [USUAL] * 3, windows=[0]),
        imported("one model", [USUAL]),
        imported("unexplained", [None] * 3),
        imported("two engines", [USUAL] * 3, extra=other_engine),
        imported("reversed", [twenty] * 3, [0], [f"x{n}" for n in range(20)], later),
        study("lone", [Model("m", USUAL, 1 + s / 9, w, s) for s, w in each_seed], ABC),
        study(
            "copies",
            [Model(f"m{n}", USUAL, 1 + n / 99, w, s) for s, w in each_seed for n in range(2)],
            ABC,
        ),
        study("far apart", [Model(f"m{n}", USUAL, 1 + n * 0.08, w) for n, w in each_seed], ABC),
        study("one family", [Model(f"m{n}", USUAL, 1 + n / 99, w) for n, w in each_seed], ABC),
    ]


def from_rows():
    def rows(name, a, b, extra=(), **keywords):
        return imported(name, [np.c_[a, b, np.zeros((100, 2))]] * 3, extra=extra, **keywords)

    # Both have a mean of 1.25. Only their order in time differs.
    spell, scattered = np.repeat([3.5, 1.0], [10, 90]), np.tile([3.5] + [1.0] * 9, 10)
    ones, few = np.ones(100), range(0, 100, 25)
    jumpy = [[lead, 1, 0, 0] for lead in (8, 0, 0, 0)]
    sampled = [Model("s", jumpy, 1.01, w, row_ids=few) for w in (0, 1)]
    one_row = [Model("s", [[1.25, 1, 0, 0]], 1.01, w) for w in (0, 1)]
    traded = [np.outer(ones, chart) for chart in [(5, 1, 3, 0.5), (1, 5, 3, 0.5), (2, 4, 3, 0.5)]]
    return [
        rows("spell", spell, ones),
        rows("scattered", scattered, ones),
        rows("sampled", scattered, ones, sampled),
        rows("one row", scattered, ones, one_row),
        imported("traded", traded, groups=["lags", "lags", "price", "rest"]),
    ]


def from_training():
    def trained(name, effects=(4.0, 2.0, 1.0, 0.0), **keywords):
        return trained_study(name, effects, **{"n_seeds": 1, "n_rows": 200} | keywords)

    def with_naive(planted, errors):
        """Make the last-value forecast miss by these multiples of the best model's error."""
        best = pd.concat(planted.tables["predictions"]).query("model == 'model_0'")

        actual = pd.concat(planted.tables["rows"]).actual.to_numpy()
        return with_naives(planted, last=actual + (best.prediction.to_numpy() - actual) * errors)

    def spoil_best(rows):
        return rows.assign(prediction=rows.prediction.where(rows.model != "model_0", 50.0))

    def copy_first(rows):
        first = rows.value[rows.feature == "x0"].to_numpy()
        rows.loc[rows.feature == "x1", "value"] = first
        return rows

    def as_text(rows):
        return rows.assign(label=np.where(rows.value > 0, "high", "low"))

    def outdated(rows):
        """In the last window the truth turns to (2, 4, 1, 0), and the models do not."""
        values = pd.concat(trained("same draw").tables["feature_values"])
        X = values.pivot(index=["window_id", "row_id"], columns="feature", values="value")
        change = 2 * (X.x1 - X.x0).to_numpy()
        return rows.assign(actual=rows.actual + change * (rows.window_id == 2))

    def as_panel(planted):
        planted = edited(planted, "rows", lambda rows: rows.assign(step=rows.row_id // 10))
        return edited(planted, "models", lambda rows: rows.assign(val_ic=1 / rows.val_mae))

    def upside_down(rows):
        return rows.assign(prediction=-rows.prediction)

    def shuffled(rows):
        return rows.assign(prediction=np.random.default_rng(0).permutation(rows.prediction))

    ranked = as_panel(trained("ic of zero", metric="ic"))
    hopeless = -pd.concat(ranked.tables["rows"]).actual.to_numpy()
    ranked = with_naives(ranked, last=hopeless, seasonal=hopeless, median=hopeless)
    return [
        trained("clear"),
        edited(
            edited(trained("text copies"), "feature_values", copy_first), "feature_values", as_text
        ),
        trained("rmse", metric="rmse"),
        trained("changing", [(4, 2, 1, 0), (4, 2, 1, 0), (2, 4, 1, 0)]),
        trained("overlapping", label_span=100),
        trained("noise", (0.0, 0.0, 0.0, 0.0)),
        with_naive(trained("by a hair"), 1.01),
        with_naive(trained("by luck"), np.tile(np.repeat([3.0, 0.9], [20, 180]), 3)),
        with_naive(trained("not always"), np.repeat([3.0, 3.0, 0.95], 200)),
        edited(trained("outdated"), "rows", outdated),
        edited(trained("bad pick"), "predictions", spoil_best),
        edited(trained("duplicates"), "feature_values", copy_first),
        edited(trained("same hash"), "models", lambda rows: rows.assign(prediction_hash="same")),
        as_panel(trained("ic", metric="ic")),
        edited(as_panel(trained("negative ic", metric="ic")), "predictions", upside_down),
        edited(ranked, "predictions", shuffled),
    ]

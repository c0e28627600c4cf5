"""The studies of the shared warehouse: random ones, and small ones made to hit an edge."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tests.synthetic import Model, study, trained_study

EPS = (0.02, 0.05, 0.1, 0.2, 0.3)
ABC = ["a", "b", "c"]
ADDS_UP = {"additivity_error": 0.0, "prediction_std": 1.0, "is_finite": True}
N_RANDOM, N_COVERAGE = 16, 60
TRUE_EFFECTS = np.array([3.0, 2.0, 1.0])


def random_models(number):
    """Small whole numbers give ties; some models are all zero, and some leave features out."""
    random = np.random.default_rng(number)
    n_features = (1, 2, 3, 5, 8, 15, 70, 13)[number % 8]
    models = []
    for seed, window_id in np.ndindex(2, 3):
        best = random.choice([0.0, 3.0, 3.0, 3.0, 0.7])
        for place in range(random.choice([1, 3, 4, 6])):
            values = random.integers(1, 5, n_features).astype(float) * (random.random() > 0.1)
            if number % 3 == 0:
                values *= random.uniform(0.8, 1.2, n_features)
            values[random.random(n_features) < 0.15] = np.nan
            # Rounded as a person would write it, so that 3.6 lies on the boundary of 3.0.
            mae = round(best * random.choice([1, 1.02, 1.05, 1.13, 1.2, 1.4]), 6) if place else best
            mae += 0.1 * (best == 0 and place % 2)
            family = ("f", "g")[place % 2]
            unlike = {"prediction_hash": f"{seed} {place}"}
            models.append(
                Model(f"m{place}", values, mae, window_id, seed, family=family, scores=unlike)
            )
    return models


def _random(name, number, factor=1):
    first, *rest = random_models(number)
    features = [f"x{place}" for place in range(len(first.values))]
    return study(name, [replace(first, values=first.values * factor), *rest], features)


def _audited():
    def fit(seed, *sizes, audit=None):
        return [
            Model(f"m{n}", [3 * size, 2 * size, size], seed=seed, audit=audit or {})
            for n, size in enumerate(sizes)
        ]

    faults = {
        "near": ADDS_UP | {"additivity_error": 0.9e-4},
        "off": ADDS_UP | {"additivity_error": 1.1e-4},
        "float32": ADDS_UP | {"additivity_error": 1e-3, "rounding_error": 1e-3},
    }
    return [
        *(Model(name, [3, 2, 1], audit=audit) for name, audit in faults.items()),
        Model("infinite", [[1, np.inf, 0], [1, 1, 1]]),
        Model("skipped", None, audit={"status": "not_applicable", "reason": "no trees"}),
        Model("unexplained", None),
        Model("failed", None, None, scores={"failure": "out of luck"}),
        *fit(1, 1, 1, 1, 10, 11, 0.09, 0),
        *fit(2, 1, 1e6),
        *fit(3, 1, 1e6, audit=ADDS_UP),
        *fit(4, 0, 0, 0, 0, 1, 1, 1e9),
        *fit(5, 1e200),
    ]


def _copies():
    def model(name, values, seed, digest, mae=1.0):
        return Model(name, values, mae, seed=seed, scores={"prediction_hash": digest})

    return [
        model("first", [3, 2, 1], 0, "A"),
        model("second", [3, 2, 1], 0, "A"),
        model("other", [1, 2, 3], 0, "B", 1.04),
        model("first", [3, 2, 1], 1, "A"),
    ]


def _scored(metric):
    scores = {"a": (1.0, 2.0, -0.2), "b": (1.5, 1.0, -0.104), "c": (2.0, 1.04, -0.1)}
    models = [
        Model(name, [3, 2, 1], mae, scores={"val_rmse": rmse, "val_ic": ic})
        for name, (mae, rmse, ic) in scores.items()
    ]
    return study(metric, models, ABC, metric=metric, eps=[0.01, 0.08])


def _correlated():
    x, y = np.random.default_rng(0).normal(size=(2, 50))
    columns = {"x": x, "near": -x + 0.2 * y, "y": y, "flat": 0 * x, "text": x}
    values = pd.DataFrame(columns).assign(row_id=range(50)).melt("row_id", var_name="feature")
    values = values.assign(window_id=0, label=np.where(values.feature == "text", "t", None))
    return study(
        "correlated", [Model("m", [1] * 5)], list(columns), more={"feature_values": values}
    )


def _hourly():
    """Hour 5 alone raises the forecast, and the weather takes a new value in each row."""
    hours, weather = np.arange(240) % 24, np.arange(240) / 7
    values = pd.DataFrame({"hour": hours, "weather": weather}).reset_index(names="row_id")
    more = {"feature_values": values.melt("row_id", var_name="feature").assign(window_id=0)}
    shap = np.column_stack([np.where(hours == 5, 3.0, -1.0), weather])
    return study("hourly", [Model("m", shap)], ["hour", "weather"], more=more)


def _sparse():
    rows = [[1, -1, 0], [0, 0, 4], [2, 1, 0], [0, -3, 0]]
    whole = study("sparse", [Model("m", rows, row_ids=[5, 7, 8, 20])], ABC, groups=["g", "g", "c"])
    [values] = whole.tables["shap_values"]
    return replace(whole, tables={**whole.tables, "shap_values": [values[values.value != 0]]})


def _draw(number):
    """Rows that stay alike for a while, so that an interval on single rows would be too narrow."""
    random = np.random.default_rng(number)
    X = np.repeat(random.normal(size=(51, 3)), 3, axis=0)[1:-2]
    return Model("m", X * TRUE_EFFECTS, engine=f"draw {number}")


def studies():
    full = trained_study(
        "full",
        (2.0, -1.9, 1.0, 0.9, 0.8, 0.0),
        engines=("h2o", "quick"),
        methods=("interventional", "path_dependent"),
        wobble=0.3,
        groups=["lags", "lags", "x2", "x3", "calendar", "calendar"],
        kinds=["target_lag"] * 2 + ["covariate"] * 2 + ["calendar"] * 2,
    )
    one = {"n_seeds": 1, "n_windows": 1, "n_models": 1}
    return [
        full,
        trained_study("overlapping", label_span=10, **one),
        trained_study("one block", label_span=30, **one),
        trained_study("long", n_rows=1000, **one),
        study(
            "audit",
            [
                replace(m, scores={"prediction_hash": f"{m.seed} {m.name}", **m.scores})
                for m in _audited()
            ],
            ABC,
        ),
        _hourly(),
        study("copies", _copies(), ABC),
        study("years", [Model("m", [3, 2, 1], window_id=year) for year in (2019, 2021)], ABC),
        *map(_scored, ("mae", "rmse", "ic")),
        _correlated(),
        _sparse(),
        *(_random(f"random {number}", number) for number in range(N_RANDOM)),
        *(_random(f"scaled {number}", number, 1000) for number in range(N_RANDOM)),
        study("coverage", list(map(_draw, range(N_COVERAGE))), ABC),
    ]

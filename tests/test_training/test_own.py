import pickle
import tempfile
from dataclasses import replace
from itertools import cycle

import lightgbm
import numpy as np
import pytest
from catboost import CatBoost, CatBoostClassifier, CatBoostRegressor, sum_models
from lightgbm import LGBMRegressor
from lightgbm.basic import _ConfigAliases
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor, VotingRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import PoissonRegressor, Ridge, RidgeClassifier, TweedieRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, PowerTransformer, StandardScaler
from xgboost import XGBRegressor, XGBRFRegressor
from xgboost.callback import EarlyStopping, LearningRateScheduler, TrainingCheckPoint

from rashomon_lab import InputError
from rashomon_lab.training.engines.candidate import Failure
from rashomon_lab.training.engines.own import fit_own, needs_positive_labels, refittable
from tests.test_training import tasks
from tests.test_training.tasks import BACKGROUND, FEATURES, X, miss, rows, task

LIGHTGBM = LGBMRegressor(n_estimators=10, n_jobs=1, verbose=-1)
XGBOOST = XGBRegressor(n_estimators=10, n_jobs=1)
BY_NAME = make_column_transformer(("passthrough", list(FEATURES[1:3])))


def fit(model, seed=0):
    return fit_own({"mine": model}, task(None, seed))[0]


@pytest.mark.parametrize(
    ("model", "family", "is_exact"),
    [
        (LIGHTGBM, "LightGBM", True),
        (XGBOOST, "XGBoost", True),
        (make_pipeline(SimpleImputer(), StandardScaler(), Ridge()), "Linear", True),
        (make_pipeline(StandardScaler(), XGBOOST), "XGBoost", True),
        (make_pipeline(SimpleImputer(), KNeighborsRegressor()), "KNeighbors", False),
        (make_pipeline(BY_NAME, LIGHTGBM), "LightGBM", True),
        (VotingRegressor([("a", LIGHTGBM), ("b", XGBOOST)]), "Voting", False),
    ],
)
def test_a_model_is_fitted_and_explained_whatever_the_features_are_called(model, family, is_exact):
    found = fit(model)
    assert not isinstance(found, Failure), found.reason
    result = found.explainers["interventional"](X, BACKGROUND)
    assert (found.family, result.is_exact) == (family, is_exact)
    assert miss(result, found.predict, X) < 1e-4
    assert np.abs(result.values).mean(axis=0).argmax() == 1


def test_only_an_unset_seed_follows_the_fit_and_the_users_object_is_untouched():
    unset = make_pipeline(RandomForestRegressor(3))
    first, again, other = (fit(unset, seed).predict(X) for seed in (0, 0, 1))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
    assert unset[0].random_state is None
    assert not hasattr(unset[0], "estimators_")
    fixed = RandomForestRegressor(3, random_state=5)
    assert np.array_equal(fit(fixed, 0).predict(X), fit(fixed, 1).predict(X))


def test_catboost_follows_the_seed_inside_a_pipeline_too():
    model = CatBoostRegressor(5, verbose=0, thread_count=1, allow_writing_files=False)
    for given in (model, make_pipeline(StandardScaler(), model)):
        assert not np.array_equal(fit(given, 0).predict(X), fit(given, 1).predict(X))


def test_a_model_that_cannot_fit_gives_its_reason_and_the_others_go_on():
    failed, fitted = fit_own({"ridge": Ridge(), "trees": XGBOOST}, task(None))
    assert "NaN" in str(failed.reason)
    assert fitted.predict(X).shape == (len(X),)


TRAIN, HELD = rows(400, 0), rows(200, 3)
LIGHTGBM_HELD = {"eval_X": HELD[0], "eval_y": HELD[1]}
XGBOOST_HELD = {"eval_set": [HELD], "verbose": False}


def lgbm(**parameters):
    return LGBMRegressor(**{"num_leaves": 6, "n_jobs": 1, "verbose": -1} | parameters)


def xgb(**parameters):
    return XGBRegressor(**{"max_depth": 3, "n_jobs": 1, "random_state": 0} | parameters)


def cat(**parameters):
    quiet = {"verbose": 0, "thread_count": 1, "allow_writing_files": False}
    return CatBoostRegressor(**{"depth": 3, "random_seed": 0} | quiet | parameters)


def booster(labels=TRAIN[1], callbacks=None, **parameters):
    data = lightgbm.Dataset(TRAIN[0], labels)
    held = [data.create_valid(*HELD)] if "early_stopping" in parameters else None
    parameters |= {"verbose": -1, "nthread": 1}
    return lightgbm.train(parameters, data, 500 if held else 5, held, callbacks=callbacks)


def stopped_booster():
    aliases = {"eta": 0.3, "sub_feature": 0.7, "min_data": 7, "seed": 5, "early_stopping": 3}
    return booster(objective="l1", **aliases)


def stopped_catboost(**parameters):
    """Its validation labels are too flat, so that it stops long before its last round."""
    flat = HELD[0], (HELD[1] + HELD[1].mean()) / 2
    model = cat(**parameters).fit(*TRAIN, eval_set=flat)
    assert model.tree_count_ < 150
    return model


def reloaded(model, empty):
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(f"{folder}/model.ubj")
        empty.load_model(f"{folder}/model.ubj")
    return empty


def stop_early():
    return LIGHTGBM_HELD | {"callbacks": [lightgbm.early_stopping(3, verbose=False)]}


def slower(step):
    return 0.3 * 0.9**step


def voting():
    with config_context(enable_metadata_routing=True):
        member = xgb(early_stopping_rounds=3).set_fit_request(eval_set=True, verbose=True)
        return VotingRegressor([("a", member)]).fit(*TRAIN, **XGBOOST_HELD)


class Forwards(RegressorMixin, BaseEstimator):
    def __init__(self, model):
        self.model = model

    def fit(self, X, y, **arguments):
        self.model_ = clone(self.model).fit(np.asarray(X), y, **arguments)
        return self

    def predict(self, X):
        return self.model_.predict(np.asarray(X))


class StopsByItself(Forwards):
    def fit(self, features, labels):
        return super().fit(features, labels, **XGBOOST_HELD)


class Clipped:
    """Has none of scikit-learn's interface but fit and predict."""

    def __init__(self, model):
        self.model = model

    def fit(self, X, y):
        self.model.fit(X.to_numpy(), y)

    def predict(self, X):
        return self.model.predict(np.asarray(X)).clip(0)


# All are trained on the rows of `task`, most with far more rounds allowed than they keep.
TRAINED = {
    "booster": stopped_booster,
    "saved booster": lambda: lightgbm.Booster(model_str=stopped_booster().model_to_string()),
    "dart booster": lambda: booster(boosting="dart", drop_rate=0.5, skip_drop=0),
    "lightgbm continued": lambda: lgbm(n_estimators=5).fit(
        *TRAIN, init_model=lgbm(n_estimators=5).fit(*TRAIN)
    ),
    "xgboost": lambda: xgb(early_stopping_rounds=3).fit(*TRAIN, **XGBOOST_HELD),
    "xgboost pickled": lambda: pickle.loads(
        pickle.dumps(xgb(n_estimators=7, booster="gbtree", base_score=50).fit(*TRAIN))
    ),
    "xgboost forest": lambda: XGBRFRegressor(n_estimators=5, random_state=0).fit(*TRAIN),
    "xgboost callbacks": lambda: xgb(
        callbacks=[EarlyStopping(rounds=3, min_delta=0.01), LearningRateScheduler(slower)]
    ).fit(*TRAIN, **XGBOOST_HELD),
    "xgboost's best": lambda: xgb(callbacks=[EarlyStopping(rounds=3, save_best=True)]).fit(
        *TRAIN, **XGBOOST_HELD
    ),
    "catboost's best": lambda: stopped_catboost(n_estimators=200),
    "catboost stopped": lambda: stopped_catboost(early_stopping_rounds=3, use_best_model=True),
    "catboost loaded": lambda: reloaded(stopped_catboost(od_wait=3), CatBoost()),
    "pipeline": lambda: Pipeline([("same", FunctionTransformer()), ("m", lgbm(n_iter=500))]).fit(
        *TRAIN, **{f"m__{name}": value for name, value in stop_early().items()}
    ),
    "transformed target": lambda: TransformedTargetRegressor(lgbm(n_estimators=500)).fit(
        *TRAIN, **stop_early()
    ),
    "voting": voting,
    "wrapper": lambda: Forwards(lgbm(n_estimators=500)).fit(*TRAIN, **stop_early()),
    "wrapped after its fit": lambda: Clipped(lgbm(n_estimators=500).fit(*TRAIN, **stop_early())),
    "wrapper that stops": lambda: StopsByItself(xgb(early_stopping_rounds=3)).fit(*TRAIN),
}


def assert_same_when_fitted_again(given):
    before = given.predict(X)
    found = fit(refittable({"mine": given})["mine"])
    assert not isinstance(found, Failure), found.reason
    np.testing.assert_allclose(found.predict(X), before, rtol=1e-6)
    np.testing.assert_array_equal(given.predict(X), before)


@pytest.mark.parametrize("train", TRAINED.values(), ids=TRAINED)
def test_a_trained_model_fitted_again_on_its_rows_predicts_as_it_did(train):
    assert_same_when_fitted_again(train())


@pytest.mark.parametrize(
    ("rounds", "stopping"),
    list(
        zip(
            sorted(_ConfigAliases.get("num_iterations")),
            cycle(sorted(_ConfigAliases.get("early_stopping_round"))),
        )
    ),
)
def test_every_name_that_lightgbm_has_for_rounds_and_early_stopping_is_known(rounds, stopping):
    given = lgbm(learning_rate=0.3, **{rounds: 300, stopping: 3}).fit(*TRAIN, **LIGHTGBM_HELD)
    assert given.best_iteration_ < 100
    assert_same_when_fitted_again(given)


def test_a_refit_leaves_the_files_of_the_users_own_fit_alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    models = {
        "xgboost": xgb(n_estimators=3, callbacks=[TrainingCheckPoint(tmp_path, interval=1)]),
        "catboost": CatBoostRegressor(3, verbose=0, thread_count=1),
    }
    assert not any(isinstance(each, Failure) for each in fit_own(refittable(models), task(None)))
    assert not list(tmp_path.iterdir())


def loaded_xgboost():
    model = reloaded(xgb(n_estimators=7).fit(*TRAIN), XGBRegressor())
    model.predict(X)
    return model


SCHEDULE = [lightgbm.reset_parameter(learning_rate=slower)]
REFUSED = [
    (loaded_xgboost, "load_model"),
    (lambda: make_pipeline(StandardScaler(), loaded_xgboost()), "load_model"),
    (lambda: StopsByItself(loaded_xgboost()), "load_model"),
    (lambda: loaded_xgboost().get_booster(), "Give an XGBRegressor"),
    (lambda: sum_models([cat(iterations=3).fit(*TRAIN)] * 2), "does not hold the settings"),
    (lambda: booster(objective=lambda p, d: (p - d.get_label(), 1 + 0 * p)), "does not hold"),
    (lambda: booster(callbacks=SCHEDULE), "learning rate changed"),
    (lambda: lgbm(n_estimators=5).fit(*TRAIN, callbacks=SCHEDULE), "learning rate changed"),
    (lambda: lgbm(n_iter_no_change=3), "stops early"),
    (lambda: make_pipeline(xgb(callbacks=[EarlyStopping(rounds=3)])), "stops early"),
    (lambda: cat(use_best_model=True), "stops early"),
    (lambda: GridSearchCV(lgbm(), {}, cv=2).fit(*TRAIN, **stop_early()), "best_estimator_"),
    (lambda: FrozenEstimator(lgbm().fit(*TRAIN)), "frozen"),
    (lambda: make_pipeline(StandardScaler(), RidgeClassifier()), "no probabilities"),
    (lightgbm.LGBMRanker, "ranker"),
    (lambda: booster(TRAIN[1] > 52, objective="multiclass", num_class=2), "more than two"),
    (StandardScaler, "no predict"),
    (lambda: Ridge, "a class"),
    (lambda: len, "no fit"),
]


@pytest.mark.parametrize(("make", "reason"), REFUSED)
def test_what_cannot_be_fitted_again_is_refused_with_the_reason(make, reason):
    with pytest.raises(InputError, match=f'"mine".*{reason}'):
        refittable({"mine": make()})


@pytest.mark.parametrize(
    "make",
    [
        lambda: booster(TRAIN[1] > 52, objective="binary"),
        lambda: GridSearchCV(lightgbm.LGBMClassifier(n_estimators=5, verbose=-1), {}, cv=2),
        lambda: CatBoostClassifier(iterations=5, verbose=0),
    ],
)
def test_a_classifier_is_explained_exactly_in_log_odds(make, tmp_path):
    problem = tasks.task_of_classes(tmp_path)
    [found] = fit_own(refittable({"mine": make()}), problem)
    result = found.explainers["interventional"](tasks.X, tasks.BACKGROUND)
    assert result.is_exact
    assert tasks.miss(result, found.predict, tasks.X) < 1e-6
    assert found.predict(problem.X)[problem.y == 0].mean() < 0


@pytest.mark.parametrize("models", [LIGHTGBM, [LIGHTGBM]])
def test_models_need_names(models):
    with pytest.raises(InputError, match="a name"):
        refittable(models)


@pytest.mark.parametrize(
    "model",
    [
        *(lgbm(n_estimators=2, objective=each) for each in ("tweedie", "poisson", "gamma", "l1")),
        *(xgb(n_estimators=2, objective=each) for each in ("count:poisson", "reg:tweedie")),
        xgb(n_estimators=2, gamma=1),
        booster(application="poisson"),
        cat(iterations=2, loss_function="MAE"),
        make_pipeline(StandardScaler(), PoissonRegressor()),
        *(TweedieRegressor(power=power) for power in (0, 1.5)),
        VotingRegressor([("a", Ridge()), ("b", RandomForestRegressor(2, criterion="poisson"))]),
        GridSearchCV(lgbm(n_estimators=2), {"objective": ["poisson"]}, cv=2),
        Forwards(HistGradientBoostingRegressor("gamma", max_iter=2)),
        TransformedTargetRegressor(Ridge(), func=np.log1p, inverse_func=np.expm1),
        TransformedTargetRegressor(Ridge(), func=np.arcsinh, inverse_func=np.sinh),
        TransformedTargetRegressor(Ridge(), transformer=PowerTransformer("box-cox")),
    ],
    ids=lambda model: type(model).__name__,
)
@pytest.mark.filterwarnings("ignore")
def test_a_model_needs_positive_labels_if_its_library_refuses_negative_ones(model):
    models = refittable({"mine": model})
    positive = replace(task(None), X=np.nan_to_num(TRAIN[0]))
    [fitted] = fit_own(models, positive)
    [centred] = fit_own(models, replace(positive, y=positive.y - positive.y.mean()))
    assert not isinstance(fitted, Failure), fitted.reason
    assert needs_positive_labels({"other": Ridge()} | models) == isinstance(centred, Failure)


def test_catboost_needs_positive_labels_for_tweedie_though_it_takes_negative_ones():
    assert needs_positive_labels({"mine": cat(loss_function="Tweedie:variance_power=1.5")})

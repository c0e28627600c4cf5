"""Claims about levers, from a planted panel to the answer of `check`."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

import rashomon_lab
from rashomon_lab.warehouse.errors import RequestError
from tests.product import rashomon

SIZES = np.array([10, 30, 100, 300, 20, 200])
REGIONS = np.array(["north", "south", "north", "south", "south", "north"])
KNOWN = ["price", "list_price", "promo", "temp", "display", "event", "idle"]
DAYS = 600


def stores():
    """Every effect is in proportion to a store's size, and yesterday's sales outweigh them all."""
    rng = np.random.default_rng(7)
    price, blur, temp, display, idle, noise = rng.normal(size=(6, len(SIZES), DAYS))
    promo = (rng.random(price.shape) < 0.3) * 1.0
    event = rng.choice(["none", "fair", "strike"], price.shape, p=[0.6, 0.2, 0.2])
    pushes = (
        -2 * price
        + 2 * promo
        + 2.5 * np.minimum(np.abs(temp), 2)
        + np.where(REGIONS == "north", 1.5, -1.5)[:, None] * display
        + 2 * (event == "fair")
        - 2 * (event == "strike")
        + noise
    )
    sales = (lfilter([1], [1, -0.9], pushes - pushes.mean()) + 60) * SIZES[:, None]
    values = [price, price + 0.05 * blur, promo, temp, display, event, idle, sales]
    return pd.DataFrame(
        {name: each.ravel() for name, each in zip([*KNOWN, "sales"], values, strict=True)}
    ).assign(
        day=np.tile(pd.date_range("2021-01-01", periods=DAYS), len(SIZES)),
        store=np.repeat([f"s{number}" for number in range(len(SIZES))], DAYS),
        region=np.repeat(REGIONS, DAYS),
    )


def outside_models():
    """Four models that agree on x and on a text, and split evenly on the sign of z."""
    rng, values = np.random.default_rng(0), []
    for window in range(2):
        x, z = rng.uniform(0, 10, size=(2, 500))
        colour = rng.choice(["red", "blue"], 500)
        for number, sign in enumerate([1, 1, -1, -1]):
            parts = {
                "x": (x, (3 + number / 100) * (x - 5)),
                "z": (z, sign * (z - 5)),
                "colour": (colour, np.where(colour == "red", 2.0, -2.0)),
            }
            values += [
                pd.DataFrame({"feature_value": given, "value": shap, "row_id": range(500)}).assign(
                    feature=name, model=f"m{number}", window=window, method="theirs"
                )
                for name, (given, shap) in parts.items()
            ]
    values = pd.concat(values, ignore_index=True)
    return values, values[["model", "window"]].drop_duplicates().assign(val_mae=1.0)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("claims")
    for name, table in zip(("shap.csv", "scores.csv"), outside_models(), strict=True):
        table.to_csv(folder / name, index=False)
    rashomon_lab.import_shap(
        folder / "shap.csv", folder / "scores.csv", study="outside", out=folder
    )
    return rashomon_lab.run(
        stores(),
        study="stores",
        target="sales",
        id="store",
        by="region",
        known=KNOWN,
        lags=1,
        calendar=False,
        interactions=True,
        refits=9,
        seeds=2,
        windows=2,
        max_models=9,
        eps=0.1,
        out=folder,
    )


def rows(lab, mart, study="stores"):
    return lab.sql(f"from marts.{mart} where study = ? and eps = 0.1", [study])


@pytest.mark.parametrize(
    "claim",
    [
        {"raises": "promo"},
        {"raises": "event=fair", "lowers": "event=strike"},
        {"raises": "display", "where": "region=north"},
        {"lowers": "display", "where": {"region": "south"}},
        {"top": "target_lag1"},
        {"top": "temp", "among": ["temp", "idle"]},
        {"top": ["temp", "promo"], "among": "idle", "where": "region=north"},
        {"needs": ["promo", "temp", "target"]},
        {"interacts": ["display", "region"]},
    ],
    ids=str,
)
def test_a_planted_claim_holds(lab, claim):
    answer = lab.check(**claim)
    assert answer.holds, answer.message


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ({"lowers": "promo"}, "the forecast of sales rises by"),
        ({"raises": "temp"}, "both rises and falls as temp"),
        ({"raises": "idle"}, "idle"),
        ({"lowers": "idle"}, "idle"),
        ({"raises": "display", "where": "region=south"}, "Where region=south"),
        ({"top": "idle", "among": "covariates"}, "idle ranks"),
        ({"top": "price", "among": "list_price"}, "price"),
        ({"needs": "price"}, "Its credit goes to list_price"),
        ({"needs": "idle"}, "idle"),
        ({"interacts": ["promo", "temp"]}, "promo"),
        ({"raises": "promo", "lowers": "temp"}, "temp"),
    ],
    ids=str,
)
def test_a_false_claim_fails_in_words_about_what_was_named(lab, claim, said):
    answer = lab.check(**claim)
    assert not answer.holds
    assert said in answer.message


@pytest.mark.parametrize(
    ("claim", "said"),
    [
        ({}, "Name one or more claims"),
        ({"needs": "promo", "where": "region=north"}, "take no --where"),
        ({"raises": "promo", "where": "region=west"}, "north"),
        ({"raises": "prise"}, "price"),
        ({"raises": "event"}, "event=fair"),
        ({"interacts": "promo"}, "takes two features"),
        ({"needs": "x", "study": "outside"}, "this is an import"),
        ({"interacts": ["x", "z"], "study": "outside"}, "--interactions"),
    ],
    ids=str,
)
def test_a_claim_that_cannot_be_judged_is_refused(lab, claim, said):
    with pytest.raises(RequestError, match=said):
        lab.check(**claim)


def test_sizes_are_in_the_units_of_the_target(lab):
    found = rows(lab, "effects").query("feature == 'promo'").set_index("segment").effect
    assert found["all"] == pytest.approx(2 * SIZES.mean(), rel=0.2)
    assert found["store=s3"] == pytest.approx(2 * SIZES[3], rel=0.2)


def test_only_planted_pairs_hold(lab):
    held = rows(lab, "interactions").query("holds")
    pairs = {frozenset(pair) for pair in zip(held.feature_a, held.feature_b, strict=True)}
    # A store's level gives its region away.
    assert pairs - {frozenset(["display", "target_level"])} == {frozenset(["display", "region"])}


def test_segments_that_disagree_are_a_finding(lab):
    found = rows(lab, "segment_disagreements").query("kind == 'direction'")
    assert set(found.subject) == {"display"}
    message = found.query("segment_column == 'region'").message.item()
    assert "rises with it for north, and falls for south" in message


def test_refitted_models_do_not_vote(lab):
    refits = set(lab.sql("select model from raw.models where left_out is not null").model)
    assert len(refits) > 9
    assert refits.isdisjoint(lab.sql("select model from marts.model_scores").model)


def test_attributions_are_sliced_by_one_where(lab):
    found = lab.sql(
        """select time, feature_value, value_in_units / value as unit from marts.attributions
        where store = 's3' and region = 'south' and feature = 'price' and window_id = 0
            and month(time) = ? and value != 0""",
        [int(lab.sql("select month(test_end) from marts.windows where n_test > 0").iloc[0, 0])],
    )
    table = stores().query("store == 's3'").set_index("day")
    assert len(found) > 0
    np.testing.assert_allclose(found.feature_value, table.price[found.time], atol=1e-6)
    end = lab.sql("select min(train_end) from marts.windows").iloc[0, 0]
    np.testing.assert_allclose(found.unit, table.sales[:end].std(), rtol=0.01)


def test_an_import_with_feature_values_gets_directions(lab):
    found = rows(lab, "effects", "outside").fillna({"label": ""}).set_index(["feature", "label"])
    assert found.direction.to_dict() == {
        ("x", ""): "raises",
        ("z", ""): "disputed",
        ("colour", "red"): "raises",
        ("colour", "blue"): "lowers",
    }
    assert list(found.index[~found.holds]) == [("z", "")]
    # The lowest and the highest fifth of a uniform variable lie 0.8 of its range apart.
    assert found.effect["x", ""] == pytest.approx(3 * 8, rel=0.03)
    assert found.effect["colour", "red"] == pytest.approx(4)
    assert [*found.loc["z", ""][["effect_min", "effect_max"]]] == pytest.approx([-8, 8], rel=0.05)


def test_the_summary_puts_levers_first(lab, capsys):
    lab.show()
    said = " ".join(capsys.readouterr().out.split())
    assert 0 < said.index("the forecast of") < said.index("does without past values of sales")
    assert "The direction of display depends on region" in said
    assert "cause" not in said


def test_check_answers_in_json_and_by_its_status(lab):
    where = ["--out", lab.out.warehouse.parent, "--study", "stores", "--json"]
    done = rashomon("check", "--raises", "promo", "--needs", "price", *where, status=1)
    answer = json.loads(done.stdout)
    assert answer["holds"] is False
    assert [(c["kind"], c["holds"], c["objection"]) for c in answer["claims"]] == [
        ("raises", True, None),
        ("needs", False, "disagreement"),
    ]

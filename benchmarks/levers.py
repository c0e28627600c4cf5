"""How often claims about levers are false, and how many clear ones hold, on simulated panels."""

import sys
from functools import partial

import pandas as pd

from benchmarks import draws as harness
from benchmarks.planted_levers import KINDS, Levers, draw
from rashomon_lab.output import Output

CLEAR_LEAD = 1.5
SIZE_TOLERANCE = 0.2


def is_true(truth: Levers, kind: str, subject: str, segment: str) -> bool:
    names = subject.split(",")
    if kind == "among":
        # No data can say how near copies share an effect, so they may lead together.
        names = [name for name in names if name != "list_price" or "price" not in names]
        others = [weight for name, weight in truth.weights.items() if name not in names]
        return min(truth.weights.get(name, 0) for name in names) > max(others, default=0)
    if kind == "needs":
        return subject in truth.needed | truth.tolerated
    if kind == "interacts":
        differing = {"display"} if "display" in truth.slopes else {"price", "promo"}
        is_marked = set(names) & differing and set(names) & truth.tolerated
        return set(names) in truth.pairs or bool(is_marked)
    return kind == truth.direction(subject, segment)


def clear_claims(truth: Levers) -> dict[str, list[tuple[str, frozenset[str], str]]]:
    """Near copies leave nothing clear about price, and a sign that differs none about all rows."""
    ranked = sorted(truth.weights, key=lambda name: -truth.weights[name])
    weights = [*(truth.weights[name] for name in ranked), 0]
    has_copy = "list_price" in truth.table
    steady = [n for n in truth.weights if n in {*truth.slopes, *truth.bends} - {"display"}]
    steady = [name for name in steady if not (has_copy and name == "price")]
    regions = ["region=north", "region=south"] if "region" in truth.table else []
    claims = {
        "among": [
            ("among", ranked[:depth], "all")
            for depth in range(1, min(len(ranked), 3) + 1)
            if weights[depth - 1] >= CLEAR_LEAD * weights[depth] and not has_copy
        ],
        "direction": [(truth.direction(name, "all"), [name], "all") for name in steady],
        "needs": [("needs", [name], "all") for name in truth.needed],
        "segment": [
            (truth.direction(name, segment), [name], segment)
            for segment in regions
            for name in ("price", "display")
        ],
        "interacts": [("interacts", pair, "all") for pair in truth.pairs],
    }
    return {topic: [(k, frozenset(s), g) for k, s, g in found] for topic, found in claims.items()}


def topic_of(kind: str, segment: str) -> str:
    if segment != "all":
        return "segment"
    return "direction" if kind in ("raises", "lowers", "bends") else kind


def outcomes(out: Output, draws: dict[str, Levers]) -> pd.DataFrame:
    by_study = partial(harness.by_study, out)
    upheld = by_study(
        """select study, kind, subject, segment from marts.claims
        where holds and kind != 'top' and level != 'group'"""
    )
    sizes = by_study("from marts.effects where holds and segment = 'all'")
    counts: dict[str, dict[str, int]] = {}
    for name, truth in draws.items():
        claims = list(upheld[name].drop(columns="study").itertuples(index=False, name=None))
        false = [claim for claim in claims if not is_true(truth, *claim)]
        found = {(kind, frozenset(subject.split(",")), where) for kind, subject, where in claims}
        counts[name] = row = {}
        for topic, clear in clear_claims(truth).items():
            row[f"{topic}: false"] = any(topic_of(k, segment) == topic for k, _, segment in false)
            row[f"{topic}: found"], row[f"{topic}: clear"] = len(found & set(clear)), len(clear)
            if missed := set(clear) - found:
                print(name, "misses", [(k, *s, g) for k, s, g in missed], file=sys.stderr)
        if false:
            print(name, "upholds", false, file=sys.stderr)
        levers = sizes[name].query("feature in ('price', 'promo')")
        ratios = [
            e.effect / (truth.slopes[e.feature].mean() * (e.high_value - e.low_value))
            for e in levers.itertuples()
        ]
        row["sizes within 20%"] = sum(abs(ratio - 1) <= SIZE_TOLERANCE for ratio in ratios)
        row["sizes"] = len(ratios)
    return pd.DataFrame.from_dict(counts, orient="index")


if __name__ == "__main__":
    harness.main(__doc__, KINDS, draw, outcomes)

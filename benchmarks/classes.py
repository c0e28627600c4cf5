"""How often claims are wrong on simulated classes, and on records with no time."""

from functools import partial

import pandas as pd

from benchmarks import draws as harness
from benchmarks.planted import Draw
from benchmarks.planted_classes import KINDS, draw
from rashomon_lab.output import Output

ALWAYS = [(None, None)]
COLUMNS = (
    *("false ranking upheld", "false direction upheld", "clear claims upheld"),
    *("blames drift", "no_skill", "insufficient_evidence"),
)


def outcomes(out: Output, draws: dict[str, Draw]) -> pd.DataFrame:
    """A row for each draw, with a flag for each of COLUMNS."""
    by_study = partial(harness.by_study, out)
    claims = by_study("select study, features from marts.top_claims where holds")
    effects = by_study("select study, feature, direction from marts.effects where holds")
    drifts = by_study("select study from marts.top_claims where objection = 'drift'")
    verdicts = by_study("select study, verdict from marts.verdicts")
    flags = {}
    for name, planted in draws.items():
        upheld = [list(features) for features in claims[name].features]
        truth = planted.effects.iloc[0]
        flags[name] = (
            not all(planted.is_true(leaders, ALWAYS) for leaders in upheld),
            any(
                each.direction != "raises" or not truth[each.feature]
                for each in effects[name].itertuples()
            ),
            all(each in map(set, upheld) for each in planted.clear) if planted.clear else None,
            len(drifts[name]) > 0,
            *(verdicts[name].verdict.item() == each for each in COLUMNS[-2:]),
        )
    return pd.DataFrame.from_dict(flags, orient="index", columns=COLUMNS)


if __name__ == "__main__":
    harness.main(__doc__, KINDS, draw, outcomes)

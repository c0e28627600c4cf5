"""How often the verdict is wrong on simulated data, beside two usual ways of judging a chart."""

from functools import partial

import pandas as pd

from benchmarks import draws as harness
from benchmarks.planted import KINDS, Draw, draw
from rashomon_lab.output import Output

DEPTH = 3
VERDICTS = ("stable", "no_skill", "insufficient_evidence")
COLUMNS = (
    "false claim upheld",
    "clear claims upheld",
    "pair leads as a group",
    "blames drift",
    *VERDICTS,
    "one chart misleads",
    "ρ > 0.9 misleads",
)


def outcomes(out: Output, draws: dict[str, Draw]) -> pd.DataFrame:
    """A row for each draw, with a flag for each of COLUMNS."""
    by_study = partial(harness.by_study, out)
    windows = by_study("select study, test_start, test_end from marts.windows order by window_id")
    claims = by_study("select study, features from marts.top_claims where holds")
    pairs = by_study("select study from marts.group_claims where holds and features = ['pair']")
    drifts = by_study("select study from marts.top_claims where objection = 'drift'")
    verdicts = by_study("from marts.verdicts join marts.temporal_stability using (study)")
    consensus = by_study(
        "select study, feature from marts.feature_stability order by rank, feature"
    )
    charts = by_study(
        """select study, feature from marts.importances join marts.model_scores
        using (study, seed, window_id, model) where seed = 0 and score_rank = 1
        qualify window_id = max(window_id) over (partition by study) order by rank, feature"""
    )
    flags = {}
    for name, planted in draws.items():
        periods = list(zip(windows[name].test_start, windows[name].test_end, strict=True))
        upheld = [list(features) for features in claims[name].features]
        [verdict] = verdicts[name].itertuples()
        flags[name] = (
            not all(planted.is_true(leaders, periods) for leaders in upheld),
            all(each in map(set, upheld) for each in planted.clear) if planted.clear else None,
            len(pairs[name]) > 0 if "group" in planted.settings else None,
            len(drifts[name]) > 0,
            *(verdict.verdict == each for each in VERDICTS),
            _misleads(planted, list(charts[name].feature), periods),
            verdict.mean_spearman > 0.9
            and _misleads(planted, list(consensus[name].feature), periods),
        )
    return pd.DataFrame.from_dict(flags, orient="index", columns=COLUMNS)


def _misleads(planted: Draw, ranking: list[str], periods: list) -> bool:
    """The top of a chart is read as an order."""
    return not all(planted.is_true(ranking[:depth], periods) for depth in range(1, DEPTH + 1))


if __name__ == "__main__":
    harness.main(__doc__, KINDS, draw, outcomes)

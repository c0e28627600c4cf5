"""How often the verdict is wrong on simulated data, beside two usual ways of judging a chart.

Trained draws stay in --out, so a second run with other --vars costs one dbt build.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import pandas as pd

from benchmarks.planted import KINDS, Draw, draw
from rashomon_lab import terminal
from rashomon_lab.output import Output
from rashomon_lab.settings import Settings, parse
from rashomon_lab.study import stages
from rashomon_lab.study.inventory import loaded_fits
from rashomon_lab.warehouse.dbt import refresh
from rashomon_lab.warehouse.query import query

SEARCH = {"seeds": 2, "max_models": 11, "eps": 0.05}
"""Smaller than the default search, for speed. Fewer models agree by chance more easily."""
DEPTH = 3
VERDICTS = ("stable", "no_skill", "insufficient_evidence")
COLUMNS = (
    "false claim upheld",
    "clear claims upheld",
    "pair leads as a group",
    *VERDICTS,
    "one chart misleads",
    "ρ > 0.9 misleads",
)


def train(out: Output, draws: dict[str, Draw]) -> None:
    done = {fit.study for fit in loaded_fits(out)}
    terminal.progress.quiet = True
    for name, planted in draws.items():
        if name not in done:
            settings = planted.settings | SEARCH | {"study": name}
            stages.train(stages.prepare(parse(Settings, settings), planted.table, {}), out)


def outcomes(out: Output, draws: dict[str, Draw]) -> pd.DataFrame:
    """A row for each draw, with a flag for each of COLUMNS."""

    def by_study(sql: str) -> dict[str, pd.DataFrame]:
        rows = query(out.warehouse, sql)
        return defaultdict(lambda: rows[:0], list(rows.groupby("study")))

    windows = by_study("select study, test_start, test_end from marts.windows order by window_id")
    claims = by_study("select study, features from marts.top_claims where holds")
    pairs = by_study("select study from marts.group_claims where holds and features = ['pair']")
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
            *(verdict.verdict == each for each in VERDICTS),
            _misleads(planted, list(charts[name].feature), periods),
            verdict.mean_spearman > 0.9
            and _misleads(planted, list(consensus[name].feature), periods),
        )
    return pd.DataFrame.from_dict(flags, orient="index", columns=COLUMNS)


def _misleads(planted: Draw, ranking: list[str], periods: list) -> bool:
    """The top of a chart is read as an order."""
    return not all(planted.is_true(ranking[:depth], periods) for depth in range(1, DEPTH + 1))


def show(flags: pd.DataFrame) -> None:
    print("| kind | draws | " + " | ".join(COLUMNS) + " |")
    print("|---" * (len(COLUMNS) + 2) + "|")
    for kind, rows in flags.groupby(lambda name: name.split("-")[0], sort=False):
        counts = [int(rows[each].sum()) if rows[each].notna().any() else "n/a" for each in COLUMNS]
        print(f"| {kind} | {len(rows)} | " + " | ".join(map(str, counts)) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--draws", type=int, default=40, help="of each kind")
    parser.add_argument("--batch", type=int, default=1, help="thresholds were set on batch 0")
    parser.add_argument("--out", type=Path, help="keep the trained draws here")
    parser.add_argument("--vars", help="thresholds to try, such as '{gap_errors: 3}'")
    given = parser.parse_args()
    draws = {
        f"{kind}-{given.batch}-{number}": draw(kind, given.batch, number)
        for number in range(given.draws)
        for kind in KINDS
    }
    with tempfile.TemporaryDirectory() as scratch:
        out = Output((given.out or Path(scratch)).absolute())
        with out.exclusive():
            train(out, draws)
            refresh(out.warehouse, out.dbt, given.vars)
        show(outcomes(out, draws))


if __name__ == "__main__":
    main()

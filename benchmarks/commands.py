"""Each command and the Python interface, on the demo and on ten and a hundred times its rows."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import rashomon_lab
from benchmarks.measure import RASHOMON, best_time, cost_of, print_table
from rashomon_lab.ingest.datasets.demo import demo_settings

SIZES = (1, 10, 100)
QUERY = "select feature, avg(abs(value)) from marts.attributions group by all"


def study_of_size(times: int, folder: Path) -> Path:
    """A study file for a panel of noisy copies of the demo."""
    path, settings = demo_settings()
    demo, rng = pd.read_csv(path), np.random.default_rng(0)
    numbers = demo.select_dtypes("number").drop(columns="workday")
    copies = [demo.assign(copy=0)] + [
        demo.assign(
            copy=k, **numbers + rng.normal(0, 0.1, numbers.shape) * numbers.std().to_numpy()
        )
        for k in range(1, times)
    ]
    pd.concat(copies).to_csv(folder / "data.csv", index=False)
    settings = settings | {"data": "data.csv", "id": "copy", "interactions": True}
    lines = [f"{name} = {json.dumps(value)}" for name, value in settings.items()]
    (folder / "study.toml").write_text("\n".join(lines))
    return folder / "study.toml"


def seconds_at(times: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        study, out = study_of_size(times, folder), ("--out", folder / "out")
        taken = {"`run`": cost_of(RASHOMON, "run", study, *out).seconds}
        lab = rashomon_lab.open(folder / "out")
        keys = 'seed, window_id as "window", model'
        shap, scores = folder / "shap.parquet", folder / "scores.parquet"
        lab.sql(f"select {keys}, method, row_id, feature, value from marts.shap_values").to_parquet(
            shap
        )
        lab.sql(f"select {keys}, val_mae from marts.model_scores").to_parquet(scores)
        leader = lab.sql("select feature from marts.features").iat[0, 0]
        key = lab.sql("select max(key) from marts.attributions").iat[0, 0]
        commands = {
            "inspect": (study,),
            "import": ("--shap", shap, "--scores", scores, "--out", folder / "imported"),
            "refresh": out,
            "dbt": ("run", *out),
            "report": out,
            "check": ("--top", leader, *out),
            "check --among": ("--top", "weather", "--among", "weather,wind,humidity", *out),
            "check --lowers": ("--lowers", "weather=rain", "--needs", "weather", *out),
            "sign": ("rain", "--lowers", "weather=rain", *out),
            "why": (key, *out),
            "sql": (QUERY, *out),
            "status": out,
        }
        for command, args in commands.items():
            taken[f"`{command}`"] = cost_of(RASHOMON, command.split()[0], *args, allowed=1).seconds
        taken["`Lab.sql`"] = best_time(lambda: lab.sql(QUERY))[0]
        taken["`Lab.check`"] = best_time(lambda: lab.check(lowers="humidity", steady=True))[0]
        taken["`Lab.why`"] = best_time(lambda: lab.why(key))[0]
        taken["`Lab.verdict`"] = best_time(lab.verdict)[0]
        taken["`Lab.charts`"] = best_time(lambda: lab.charts()["importance"].to_dict())[0]
        return taken


def start_up() -> list[list[str]]:
    bare, helped = (
        best_time(lambda: cost_of(*command))[0]  # noqa: B023
        for command in ((sys.executable, "-c", ""), (RASHOMON, "--help"))
    )
    with tempfile.TemporaryDirectory() as folder:
        caches = {"NUMBA_CACHE_DIR": folder, "XDG_CACHE_HOME": folder}
        first, second = (
            cost_of(RASHOMON, "demo", "--out", Path(folder, name), env=caches).seconds
            for name in "ab"
        )
    return [
        ["`--help`", f"{helped:.2f}", "bare Python", f"{bare:.2f}"],
        ["the first `demo` after installing", f"{first:.1f}", "the second", f"{second:.1f}"],
    ]


def main() -> None:
    print_table("Starting up", ["what", "seconds", "against", "seconds"], start_up())
    taken = pd.DataFrame({times: seconds_at(times) for times in SIZES})
    rows = (
        [name, *(f"{s:.2f}" for s in row), f"{row[100] / row[1]:.1f}×"]
        for name, row in taken.iterrows()
    )
    print_table(
        "Commands, in seconds", ["", "demo", "10× the rows", "100×", "100× against 1×"], rows
    )


if __name__ == "__main__":
    main()

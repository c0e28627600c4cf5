"""The planted classes under dash-shap's `check` and under Rashomon Lab, each with its defaults."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import rashomon_lab
from benchmarks.planted_classes import draw

KINDS = ("ordered_10", "equal_10", "shuffled_10")
DASH = """
import json, sys
import pandas as pd
from dash_shap import check
X = pd.read_csv(sys.argv[1])
y = X.pop("y")
found = check(X, y, feature_names=list(X), verbose=False)
lines = [line.strip() for line in found.report().splitlines()]
print(json.dumps([line for line in lines if line.startswith(("1.", "2.", "Unstable pairs"))]))
"""


def timed(*command: str | Path) -> tuple[str, float]:
    """What it printed, and its CPU seconds."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return printed, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="that of an environment with dash-shap")
    python, rashomon = parser.parse_args().python, Path(sys.executable).with_name("rashomon")
    print("| kind | true effects | dash-shap | CPU s | Rashomon Lab | CPU s |" + "\n|" + "---|" * 6)
    for kind in KINDS:
        planted = draw(kind, 1, 0)
        with tempfile.TemporaryDirectory() as folder:
            table, out = Path(folder, "table.csv"), Path(folder, "out")
            planted.table.to_csv(table, index=False)
            printed, theirs = timed(python, "-c", DASH, table)
            _, ours = timed(rashomon, "run", table, "--features-as-is", "--out", out)
            [verdict] = rashomon_lab.open(out).verdict().itertuples()
        truth = {name: size for name, size in planted.effects.iloc[0].items() if size}
        print(
            f"| {kind} | {truth} | {'; '.join(json.loads(printed))} | {theirs:.0f} "
            f"| {verdict.verdict}: {verdict.reason} | {ours:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()

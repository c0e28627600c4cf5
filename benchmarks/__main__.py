"""Every speed benchmark, one after another, as Markdown."""

import os
import platform
import subprocess
import sys
from importlib.metadata import version

PARTS = ("kernel", "engines", "study", "earlier", "commands", "refresh_scaling", "ingest_scaling")
PEERS = ("shap", "woodelf-explainer", "shapiq", "h2o", "autogluon.tabular")

print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
print(", ".join(f"{name} {version(name)}" for name in PEERS), flush=True)
for part in PARTS:
    subprocess.run([sys.executable, "-m", f"benchmarks.{part}"], check=True)

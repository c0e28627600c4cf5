import re

import pytest

from tests.product import ROOT

# By the longest name that fits. All may read the definitions in dbt_project.
MAY_IMPORT = {
    "ingest.read": {"ingest"},
    "ingest.clean": {"ingest", "ingest.read"},
    "ingest.design": {"ingest", "ingest.read", "ingest.clean"},
    "ingest.imports": {"ingest", "ingest.read", "ingest.clean"},
    "ingest.datasets": {"ingest", "ingest.read"},
    "ingest": set(),
    "training.explain": {"ingest"},
    "training.engines": {"ingest", "ingest.design", "training", "training.explain"},
    "training": {"ingest", "ingest.design", "training.engines", "training.explain"},
    "warehouse": set(),
    "reports": {"warehouse"},
    "dbt_project": set(),
}


def room(module):
    fitting = [name for name in MAY_IMPORT if f"{module}.".startswith(f"{name}.")]
    return max(fitting, key=len, default=module)


@pytest.mark.parametrize("name", MAY_IMPORT)
def test_a_folder_imports_only_those_that_it_may(name):
    files = [
        path
        for path in ROOT.joinpath(*name.split(".")).rglob("*.py")
        if room(".".join(path.relative_to(ROOT).parent.parts)) == name
    ]
    source = "".join(path.read_text() for path in files)
    found = re.findall(r"(?:from|import) rashomon_lab(?:\.| import )([\w.]+)", source)
    assert files
    assert set(map(room, found)) - {name, "dbt_project"} - MAY_IMPORT[name] == set()

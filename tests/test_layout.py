import re

import pytest

from tests.product import ROOT

MAY_IMPORT = {
    "ingest": set(),
    "training": {"ingest"},
    "warehouse": {"dbt_project"},  # Only to find the project's folder.
    "reports": {"warehouse"},
}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_those_that_it_may(folder):
    source = "".join(path.read_text() for path in (ROOT / folder).rglob("*.py"))
    imported = set(re.findall(r"(?:from|import) rashomon_lab(?:\.| import )(\w+)", source))
    assert imported - {folder} == MAY_IMPORT[folder]

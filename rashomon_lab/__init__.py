"""Which drivers of a SHAP chart survive other good models and other windows."""

from rashomon_lab.api import Lab, compare, import_shap, open, run
from rashomon_lab.explaining import explain
from rashomon_lab.ingest.errors import InputError

__all__ = ["InputError", "Lab", "compare", "explain", "import_shap", "open", "run"]

"""Which drivers of a SHAP chart survive other good models and other windows."""

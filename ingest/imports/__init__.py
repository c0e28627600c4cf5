"""SHAP values and scores that were made elsewhere."""

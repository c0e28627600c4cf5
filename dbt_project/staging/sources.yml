sources:
  - name: raw
    description: What runs and imports load. Long tables carry integer ids in place of names.
    tables:
      - name: studies
      - name: features
      - name: windows
      - name: naive_scores
      - name: test_rows
      - name: feature_values
      - name: fits
      - name: models
      - name: predictions
      - name: explanations
      - name: shap_values
      - name: importances

sources:
  - name: raw
    description: What runs and imports load. Long tables carry integer ids in place of names.
    tables:
      - name: features
      - name: studies
      - name: windows
      - name: rows
      - name: naive_forecasts
      - name: feature_values
      - name: fits
      - name: models
      - name: predictions
      - name: reported_scores
      - name: reported_naive_scores
      - name: explanations
      - name: shap_values
      - name: importances
      - name: segments
      - name: series_scales
      - name: interactions
      - name: previous_shap_values
      - name: signed_claims
      - name: claim_checks

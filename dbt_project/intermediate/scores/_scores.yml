models:
  - name: int_splits
    description: One row per study and window_id.
  - name: int_blocks
    description: One row per test row, with the block of time that it lies in. Imported rows are taken to be in time order.
  - name: int_scored_rows
    description: One row per validation or test row.
  - name: int_model_losses
    description: One row per model_id, period, block and metric, with the mean loss.
  - name: int_scores
    description: One row per model_id, period and metric.
  - name: int_models
    description: One row per model_id, with its loss, its rank in the fit and the least ε at which it is a member.
  - name: int_naive_losses
    description: One row per window, naive forecast, period, block and metric, with the mean loss.
  - name: int_naive_scores
    description: One row per window and naive forecast, with its scores as columns.
  - name: int_rivals
    description: One row per window and naive forecast, with its test loss under the study's metric.
  - name: int_model_skill
    description: One row per model_id of a trained study, with its skill.
  - name: int_typical_errors
    description: One row per model, with the size of the noise that it learnt from.

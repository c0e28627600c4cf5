"""Which models are worth explaining, by the warehouse's own definitions of the metrics."""

from collections.abc import Mapping

import duckdb
import numpy as np
import pyarrow as pa

from rashomon_lab.dbt_project.definitions import metric_macros
from rashomon_lab.ingest.design.window import Rows


def near_best(
    rows: Rows, predictions: Mapping[str, np.ndarray], eps: float, metric: str | None = None
) -> set[str]:
    """The models within eps, by default under any metric, so that it can change without training.

    This only spares work. dbt decides membership, and the slack leaves the boundary to it.
    """
    if not predictions:
        return set()
    sql, names, row_ids = metric_macros(), list(predictions), np.arange(len(rows.y))
    forecasts = {
        "model": np.repeat(np.arange(len(names)), len(row_ids)),
        "row_id": np.tile(row_ids, len(names)),
        "prediction": np.concatenate(list(predictions.values())),
    }
    with duckdb.connect() as database:
        database.register(
            "given", pa.table({"row_id": row_ids, "step": rows.step, "actual": rows.y})
        )
        database.register("forecasts", pa.table(forecasts))
        found = database.execute(
            f"""with scored as (
                select *, 0 as split_id, 'val' as period, 0 as block, {rows.is_classes} as is_class
                from given
            ),
            predictions as not materialized (
                select *, 0 as split_id, 'val' as period from forecasts
            ),
            blocks as ({sql.block_losses("scored", "predictions", "model")}),
            scores as (
                select model, metric,
                    {sql.score_of_blocks()} * if(any_value(is_gain), -1, 1) as loss
                from blocks inner join ({sql.metric_rows()}) using (metric) group by model, metric
            )
            select model from (select *, min(loss) over (partition by metric) as best from scores)
            where {sql.within_eps("loss", "best", "?")} and metric = coalesce(?, metric)""",
            [eps + 1e-9, metric],
        )
        return {names[number] for (number,) in found.fetchall()}

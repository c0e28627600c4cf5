{{ config(materialized="view") }}

{{ metric_rows() }}

{{ config(materialized="replaced_view") }}

{{ metric_rows() }}

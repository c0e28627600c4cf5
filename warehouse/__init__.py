"""The DuckDB file: its raw schema, loading, dbt and queries."""

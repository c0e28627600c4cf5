# The profile behind `rashomon refresh` and `rashomon dbt`. dbt joins an in-memory database of the
# same process, to which the warehouse is already attached. Nothing here names the file, so the
# lock is held from start to end, and one parse of the project serves every warehouse.
in_process:
  target: warehouse
  outputs:
    warehouse:
      type: duckdb
      path: ":memory:rashomon"
      database: warehouse
      schema: main
      attach:
        - path: ":memory:"
          alias: warehouse
      settings:
        search_path: warehouse.main
      keep_open: false
      # While DuckDB works on one model, dbt prepares the next.
      threads: 2

rashomon:
  target: warehouse
  outputs:
    warehouse:
      type: duckdb
      path: "{{ env_var('RASHOMON_WAREHOUSE') }}"
      # An open connection would keep the file locked after dbt returns.
      keep_open: false
      # DuckDB spreads each query over the cores itself.
      threads: 1
      config_options:
        autoinstall_known_extensions: false
      settings:
        preserve_insertion_order: false

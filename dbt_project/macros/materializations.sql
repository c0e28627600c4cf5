{#- dbt's own `table` and `view` build under another name, swap, and ask the catalogue about indexes and
    columns, which on a small study takes longer than the queries. DuckDB replaces a relation in one
    statement. A model that needs indexes, grants or Python can still ask for `table`. -#}

{% materialization replaced_table, adapter='duckdb' %}
    {{ return(replace_relation('table')) }}
{% endmaterialization %}

{% materialization replaced_view, adapter='duckdb' %}
    {{ return(replace_relation('view')) }}
{% endmaterialization %}

{% macro replace_relation(kind) %}
    {% set relation, existing = this.incorporate(type=kind), load_cached_relation(this) %}
    {% set has_contract = config.get('contract').enforced %}
    {% do run_hooks(pre_hooks, inside_transaction=false) %}
    {% do run_hooks(pre_hooks) %}
    {% call statement('main') %}
        {% if existing and existing.type != kind %}drop {{ existing.type }} {{ existing }};{% endif %}
        create or replace {{ kind }} {{ relation }} as (
            {{ compiled_code }}
        );
        {% if model.description %}
            comment on {{ kind }} {{ relation }} is {{ duckdb_escape_comment(model.description) }};
        {% endif %}
        {% for name, column in model.columns.items() if column.description %}
            comment on column {{ relation }}."{{ name }}" is {{ duckdb_escape_comment(column.description) }};
        {% endfor %}
    {% endcall %}
    {% if has_contract %}
        {% do assert_columns_equivalent('from ' ~ relation) %}
    {% endif %}
    {% do run_hooks(post_hooks) %}
    {% do adapter.commit() %}
    {% do run_hooks(post_hooks, inside_transaction=false) %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}

{# A column for each --id and --by column of any study. A name that is `taken` gets "_segment". #}
{% macro segment_columns(segments, column, taken) -%}
    {%- if run_query is defined and execute -%}
        {%- set names = run_query('select distinct segment_column from ' ~ segments ~ ' order by all') -%}
        {#- SQL takes two names that differ in letter case for one. -#}
        {%- for name in names.columns[0].values() | unique %}
            , coalesce(
                {%- for spelling in names.columns[0].values() if spelling | lower == name | lower -%}
                    {{ column }}['{{ spelling | replace("'", "''") }}']{{ ', ' if not loop.last }}
                {%- endfor -%}
            ) as "{{ name | replace('"', '""') }}{{ '_segment' if name | lower in taken }}"
        {%- endfor -%}
    {%- endif -%}
{%- endmacro %}

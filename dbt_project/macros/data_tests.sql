{% test one_row_per(model, key) %}
    select {{ key }} from {{ model }}
    group by all
    having count(*) > 1
{% endtest %}


{% test finite(model) %}
    {%- set found = adapter.get_columns_in_relation(model) if execute else [] -%}
    select * from {{ model }}
    where false
    {%- for column in found if column.dtype == 'DOUBLE' %}
        or not isfinite({{ column.quoted }})
    {%- endfor %}
{% endtest %}


{% test holds(model, rule) %}
    select * from {{ model }}
    where not ({{ rule }})
{% endtest %}

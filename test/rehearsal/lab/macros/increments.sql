{% macro latest(column, floor="'2000-01-01'") %}(select coalesce(max({{ column }}), {{ floor }}) from {{ this }}){% endmacro %}

{% macro queried_latest(column) %}
  {% set answer = run_query('select max(' ~ column ~ ') from ' ~ this) if execute %}
  {{ return(answer.rows[0][0] if execute else '2000-01-01') }}
{% endmacro %}

-- differs: new-rows
{{ config(materialized='incremental', unique_key='visit_month') }}
select date_trunc('month', entered_at) as visit_month, count(*) as visits from {{ source('desk', 'visits') }}
{% if is_incremental() %} where entered_at >= current_date - 4 {% endif %}
group by 1

{{ config(materialized='incremental', unique_key='visit_day') }}
with days as (
  select cast(entered_at as date) as visit_day, count(*) as visits from {{ source('desk', 'visits') }}
  group by 1
),
rolled as (select visit_day, sum(visits) over (order by visit_day rows 9 preceding) as recent_visits from days)
select * from rolled
{% if is_incremental() %} where visit_day >= current_date - 4 {% endif %}

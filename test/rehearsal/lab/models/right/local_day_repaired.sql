{{ config(materialized='incremental', unique_key='local_day') }}
with dated as (
  select *, cast(entered_at at time zone 'UTC' at time zone 'America/Chicago' as date) as local_day from {{ source('desk', 'visits') }}
)
select local_day, sum(minutes) as minutes from dated
{% if is_incremental() %} where local_day >= current_date - 3 {% endif %}
group by local_day

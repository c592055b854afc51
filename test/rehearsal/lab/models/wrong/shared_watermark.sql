-- differs: lagging-input
{{ config(materialized='incremental', unique_key=['place', 'visit_id']) }}
with everywhere as (
  select 'hall' as place, visit_id, entered_at from {{ source('desk', 'visits') }}
  union all
  select 'van', visit_id, entered_at from {{ source('desk', 'van_visits') }}
)
select * from everywhere
{% if is_incremental() %} where entered_at >= {{ latest('entered_at') }} {% endif %}

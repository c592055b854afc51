{{ config(materialized='incremental', unique_key=['place', 'visit_id']) }}
with everywhere as (
  select 'hall' as place, visit_id, entered_at from {{ source('desk', 'visits') }}
  union all
  select 'van', visit_id, entered_at from {{ source('desk', 'van_visits') }}
)
select * from everywhere
{% if is_incremental() %} where entered_at >= (select coalesce(max(entered_at), '2000-01-01') from {{ this }} as stored where stored.place = everywhere.place) {% endif %}

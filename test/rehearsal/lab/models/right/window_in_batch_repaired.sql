{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='entered_at', batch_size='day', begin='2025-05-10') }}
select
  visit_id,
  entered_at,
  count(*) over (partition by member_id, cast(entered_at as date) order by entered_at) as visits_so_far
from {{ ref('stg_visits') }}

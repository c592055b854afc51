-- differs: rerun
{{ config(materialized='incremental') }}
select
  md5(loan_id || '/' || fine_id) as loan_fine_hk,
  md5(cast(loan_id as text)) as loan_hk,
  md5(cast(fine_id as text)) as fine_hk,
  synced_at as load_datetime
from {{ source('desk', 'fines') }}
{% if is_incremental() %} where synced_at >= {{ latest('load_datetime') }} {% endif %}

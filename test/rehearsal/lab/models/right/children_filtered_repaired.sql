{{ config(materialized='incremental', unique_key='loan_id') }}
with charged as (
  select loan_id, sum(cents) as cents, max(synced_at) as synced_at from {{ source('desk', 'fines') }}
  group by loan_id
)
select loans.loan_id, charged.cents, greatest(loans.synced_at, charged.synced_at) as synced_at
from {{ source('desk', 'loans') }} as loans
left join charged on charged.loan_id = loans.loan_id
{% if is_incremental() %} where greatest(loans.synced_at, charged.synced_at) >= {{ latest('synced_at') }} {% endif %}

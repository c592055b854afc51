{{ config(materialized='incremental', unique_key='loan_id') }}
select loans.loan_id, members.town, greatest(loans.synced_at, members.synced_at) as synced_at
from {{ source('desk', 'loans') }} as loans
join {{ source('desk', 'members') }} as members on members.member_id = loans.member_id
{% if is_incremental() %} where greatest(loans.synced_at, members.synced_at) >= {{ latest('synced_at') }} {% endif %}

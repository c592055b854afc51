-- differs: late-match
{{ config(materialized='incremental', unique_key='loan_id') }}
select loans.loan_id, loans.updated_at, returns.returned_at
from {{ source('desk', 'loans') }} as loans
left join {{ source('desk', 'returns') }} as returns on returns.loan_id = loans.loan_id
{% if is_incremental() %} where loans.updated_at >= {{ latest('updated_at') }} {% endif %}

-- differs: null-value
{{ config(materialized='incremental', incremental_strategy='merge', unique_key=['loan_id', 'returned_at']) }}
select loans.loan_id, returns.returned_at, loans.fee
from {{ source('desk', 'loans') }} as loans
left join {{ source('desk', 'returns') }} as returns on returns.loan_id = loans.loan_id

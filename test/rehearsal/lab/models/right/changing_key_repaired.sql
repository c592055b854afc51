{{ config(materialized='incremental', unique_key='loan_key') }}
select md5(cast(loan_id as text)) as loan_key, loan_id, state, updated_at from {{ source('desk', 'loans') }}
{% if is_incremental() %} where updated_at >= {{ latest('updated_at') }} {% endif %}

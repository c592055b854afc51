-- differs: null-value
{{ config(materialized='incremental', unique_key='loan_id') }}
select loan_id, state, renewed_at from {{ source('desk', 'loans') }}
{% if is_incremental() %} where renewed_at >= {{ latest('renewed_at') }} {% endif %}

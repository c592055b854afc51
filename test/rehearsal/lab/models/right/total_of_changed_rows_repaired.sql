{{ config(materialized='incremental', unique_key='lent_on') }}
select lent_on, sum(fee) as fees, max(updated_at) as updated_at from {{ source('desk', 'loans') }}
{% if is_incremental() %} where lent_on in (select lent_on from {{ source('desk', 'loans') }} where updated_at >= {{ latest('updated_at') }}) {% endif %}
group by lent_on

{{ config(materialized='incremental') }}
select distinct md5(cast(member_id as text)) as member_hk, member_id from {{ source('desk', 'loans') }} as loans
{% if is_incremental() %} where not exists (select 1 from {{ this }} as hub where hub.member_hk = md5(cast(loans.member_id as text))) {% endif %}

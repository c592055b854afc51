-- differs: new-rows
{{ config(materialized='incremental', unique_key='member_id') }}
select member_id, sum(minutes) as minutes, max(entered_at) as last_entry from {{ source('desk', 'visits') }}
{% if is_incremental() %} where entered_at > '{{ queried_latest('last_entry') }}' {% endif %}
group by member_id

-- differs: new-rows
{{ config(materialized='incremental', pre_hook="{% if is_incremental() %} delete from {{ this }} where entered_at >= current_date - 2 {% endif %}") }}
select visit_id, entered_at from {{ source('desk', 'visits') }}
{% if is_incremental() %} where entered_at >= current_date - 4 {% endif %}

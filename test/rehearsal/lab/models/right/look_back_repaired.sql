{{ config(materialized='incremental', unique_key='scan_id') }}
select scan_id, shelf, scanned_at from {{ source('desk', 'scans') }}
{% if is_incremental() %} where scanned_at >= {{ latest('scanned_at') }} - interval '{{ var('days_back') }} days' {% endif %}

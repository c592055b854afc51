-- differs: late-row
{{ config(materialized='incremental', unique_key='scan_id') }}
select scan_id, scanned_at, synced_at from {{ source('desk', 'scans') }}
{% if is_incremental() %} where scanned_at >= {{ latest('scanned_at') }} {% endif %}

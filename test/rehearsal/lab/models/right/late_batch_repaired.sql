{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='scanned_at', batch_size='day', begin='2025-05-10', lookback=4) }}
select scan_id, shelf, scanned_at from {{ source('desk', 'scans') }}

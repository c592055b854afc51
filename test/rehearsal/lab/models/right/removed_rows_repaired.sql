{{ config(materialized='incremental', unique_key='book_id', post_hook="delete from {{ this }} where book_id not in (select book_id from {{ source('desk', 'books') }})") }}
select book_id, pages, updated_at from {{ source('desk', 'books') }}
{% if is_incremental() %} where updated_at >= {{ latest('updated_at') }} {% endif %}

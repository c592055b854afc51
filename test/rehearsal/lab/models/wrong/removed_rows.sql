-- differs: delete
{{ config(materialized='incremental', unique_key='book_id') }}
select book_id, pages, updated_at from {{ source('desk', 'books') }}
{% if is_incremental() %} where updated_at >= {{ latest('updated_at') }} {% endif %}

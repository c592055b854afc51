// A small vault for the examples of the rules about hashes.
const SOURCES = 'sources:\n  - name: crm\n    tables: [{ name: customers }]\n';

export const stage = (key: string, hashdiff: string): string => `select
  md5(${key}) as customer_hk,
  md5(${hashdiff}) as customer_hashdiff,
  id, name, city, now() as load_ts
from {{ source('crm', 'customers') }}`;

export const KEY = 'id::text';

export const ATTRIBUTES = "concat_ws('||', coalesce(name, '^^'), coalesce(city, '^^'))";

export const satellite = (config = "materialized='incremental', full_refresh=false"): string => `{{ config(${config}) }}
select customer_hk, customer_hashdiff, load_ts, name, city
from {{ ref('stg_customer') }} s
{% if is_incremental() %}
where customer_hashdiff is distinct from (
  select t.customer_hashdiff from {{ this }} t
  where t.customer_hk = s.customer_hk order by t.load_ts desc limit 1
)
{% endif %}`;

export const keyTable = (key: string, others: string): string => `{{ config(materialized='incremental') }}
select ${key}, ${others}, load_ts
from {{ ref('stg_customer') }} s
{% if is_incremental() %}
where not exists (select 1 from {{ this }} t where t.${key} = s.${key})
{% endif %}`;

export const STAGE = 'models/stg_customer.sql';

export const staged = (text = stage(KEY, ATTRIBUTES)): Record<string, string> => ({
  'models/sources.yml': SOURCES,
  [STAGE]: text,
});

export const withSatellite = (text?: string, model = satellite()): Record<string, string> => ({
  ...staged(text),
  'models/sat_customer.sql': model,
});

// One small vault, written in each of three styles.
import { findingsIn } from '../support/lint';
import { workspaceOf } from '../support/workspace';

const HASH_RULES = /^(hashdiff|business-key|link-keys|hash-settings|unique-key)-changed$/;

export const hashFindingsIn = (workspace) => findingsIn(workspace).filter(({ rule }) => HASH_RULES.test(rule));

/** `rule file:line` for each finding about a changed hash. */
export const afterEdit = (files, edit, options = {}) =>
  hashFindingsIn(workspaceOf(files, { edit, ...options })).map(({ rule, at }) => `${rule} ${at.replace(/:\d+$/, '')}`);

export const SEED = `id,name,city,score,born,passport,shop
1,Ada ,Turin,7,1990-01-02,X1,north
2,Bo,,8,1985-03-04,X2,south
`;

const DEFAULTS = {
  /** The select list of the model that the stage reads. */
  columns: 'id, name, city, score, born, passport, shop',
  key: ['id'] as string[],
  link: ['id', 'shop'] as string[],
  hashed: ['name', 'city', 'score', 'born'] as string[],
  payload: ['city'] as string[],
  delimiter: undefined as string | undefined,
  /** More of the hashdiff's entry, for a package. */
  options: '',
  derived: '',
  vars: {} as Record<string, unknown>,
};

type Vault = Partial<typeof DEFAULTS>;

const INCREMENTAL = "{{ config(materialized='incremental', full_refresh=false) }}\n";
const list = (names) => `[${names.map((name) => `'${name}'`).join(', ')}]`;

const around = ({ columns, vars }, pkg?: string) => ({
  'dbt_project.yml': `name: shop\nprofile: shop\nvars:\n  unrelated: 1\n${Object.entries(vars)
    .map(([name, value]) => `  ${name}: ${JSON.stringify(value)}\n`)
    .join('')}`,
  ...(pkg ? { 'packages.yml': `packages:\n  - { package: ${pkg}, version: 1.0.0 }\n` } : {}),
  'seeds/extract.csv': SEED,
  'models/customers.sql': `select ${columns} from {{ ref('extract') }}\n`,
});

const hashedColumns = ({ key, link, hashed, options }) => `hashed_columns:
  customer_hk: ${list(key)}
  shop_hk: ['shop']
  visit_hk: ${list(link)}
  customer_hashdiff:
    is_hashdiff: true
    columns:${hashed.map((name) => `\n      - ${name}`).join('') || ' []'}
    ${options}`;

export function automateDv(choices: Vault = {}) {
  const vault = { ...DEFAULTS, ...choices };
  const vars = { ...vault.vars, ...(vault.delimiter && { concat_string: vault.delimiter }) };
  const load = "src_ldts='load_ts', src_source='origin', source_model='stg_customer'";
  return {
    ...around({ ...vault, vars }, 'Datavault-UK/automate_dv'),
    'models/stg_customer.sql': `{%- set metadata -%}
derived_columns: {load_ts: "clock_timestamp()", origin: "!CRM"${vault.derived}}
${hashedColumns(vault)}
{%- endset -%}
{% set m = fromyaml(metadata) %}
{{ automate_dv.stage(source_model='customers', derived_columns=m.derived_columns, hashed_columns=m.hashed_columns) }}
`,
    'models/hub_customer.sql': `${INCREMENTAL}{{ automate_dv.hub(src_pk='customer_hk', src_nk='id', ${load}) }}\n`,
    'models/link_visit.sql': `${INCREMENTAL}{{ automate_dv.link(src_pk='visit_hk', src_fk=['customer_hk', 'shop_hk'], ${load}) }}\n`,
    'models/sat_customer.sql': `${INCREMENTAL}{{ automate_dv.sat(src_pk='customer_hk', src_hashdiff='customer_hashdiff', src_payload=${list(vault.payload)}, ${load}) }}\n`,
  };
}

export function datavault4dbt(choices: Vault = {}) {
  const vault = { ...DEFAULTS, ...choices };
  const vars = { ...vault.vars, ...(vault.delimiter && { 'datavault4dbt.concat_string': vault.delimiter }) };
  const model = (macro, metadata) =>
    `{%- set metadata -%}\n${metadata}\n{%- endset -%}\n{{ datavault4dbt.${macro}(yaml_metadata=metadata) }}\n`;
  const table = (macro, metadata) => INCREMENTAL + model(macro, metadata);
  return {
    ...around({ ...vault, vars }, 'ScalefreeCOM/datavault4dbt'),
    'models/stg_customer.sql': model(
      'stage',
      `source_model: customers\nldts: clock_timestamp()\nrsrc: '!CRM'\n${hashedColumns(vault)}`,
    ),
    'models/hub_customer.sql': table('hub', 'hashkey: customer_hk\nbusiness_keys: [id]\nsource_models: stg_customer'),
    'models/link_visit.sql': table(
      'link',
      'link_hashkey: visit_hk\nforeign_hashkeys: [customer_hk, shop_hk]\nsource_models:\n  - name: stg_customer',
    ),
    'models/sat_customer.sql': table(
      'sat_v0',
      `parent_hashkey: customer_hk\nsrc_hashdiff: customer_hashdiff\nsrc_payload: ${list(vault.payload)}\nsource_model: stg_customer`,
    ),
  };
}

export function byHand(choices: Vault = {}) {
  const vault = { ...DEFAULTS, ...choices };
  const hash = (names) => `md5(concat_ws('${vault.delimiter ?? '||'}', ${names.join(', ')}))`;
  const newKeys = (key, others) => `${INCREMENTAL}select ${key}, ${others}, load_ts from {{ ref('stg_customer') }}
{% if is_incremental() %}where ${key} not in (select ${key} from {{ this }}){% endif %}\n`;
  return {
    ...around(vault),
    'models/stg_customer.sql': `select
  md5(concat_ws('|', ${vault.key.join(', ')})) as customer_hk,
  md5(shop) as shop_hk,
  md5(concat_ws('|', ${vault.link.join(', ')})) as visit_hk,
  ${hash(vault.hashed)} as customer_hashdiff,
  id,
  city,
  clock_timestamp() as load_ts
from {{ ref('customers') }}
`,
    'models/hub_customer.sql': newKeys('customer_hk', 'id'),
    'models/link_visit.sql': newKeys('visit_hk', 'customer_hk, shop_hk'),
    'models/sat_customer.sql': `${INCREMENTAL}select s.customer_hk, s.customer_hashdiff, s.load_ts, ${vault.payload.map((name) => `s.${name}`).join(', ')}
from {{ ref('stg_customer') }} s
{% if is_incremental() %}
left join (select distinct on (customer_hk) * from {{ this }} order by customer_hk, load_ts desc) t using (customer_hk)
where t.customer_hashdiff is distinct from s.customer_hashdiff
{% endif %}
`,
  };
}

export const STYLES = { automateDv, datavault4dbt, byHand };

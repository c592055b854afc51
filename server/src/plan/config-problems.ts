// The configs on which an incremental run fails, though the adapter has the strategy and the strategy all it needs.
import type { Adapter } from '../dialects/adapters/adapter';
import type { FaultKind, IncrementalFacts, LoadMethod, Restriction } from '../dialects/adapters/incremental-facts';
import type { Node } from '../project/handles';
import { configOf, type Config } from '../compile/config';
import { isMapping, type Data } from '../compile/data';
import { isKnown, isSet, memberOf, textOf } from './config-values';
import { overrideOf } from '../compile/overrides';
import { predicatesKeyIn } from './predicates';
import type { Partitioning } from './refresh';

export interface Problem {
  readonly kind: FaultKind;
  /** The config to set or remove. */
  readonly key: string;
  /** With names in backticks. */
  readonly message: string;
  /** Who refuses the run, where it is not dbt. */
  readonly by?: 'dbt' | 'warehouse';
}

export interface LoadSettings {
  readonly adapter: Adapter;
  readonly facts: IncrementalFacts;
  readonly keys: readonly string[] | undefined;
  readonly partitioning: Partitioning | undefined;
}

interface ChosenLoad extends LoadSettings {
  /** Names the strategy at the start of a sentence. */
  readonly subject: string;
  readonly intended: LoadMethod;
  readonly load: LoadMethod;
}

interface Check {
  /** The macros that refuse the config. A project that has its own may accept it. */
  readonly macros: readonly string[];
  readonly problemIn: (config: Config, chosen: ChosenLoad) => Omit<Problem, 'kind'> | undefined;
}

const isSurelySet = (data: Data | undefined): boolean => isSet(data) && isKnown(data);

/** The load whose macro reads the configs. */
const checkedLoadOf = ({ facts, intended, load }: ChosenLoad): LoadMethod =>
  facts.checkedWithoutKey.includes(intended) ? intended : load;

const RESTRICTIONS: Record<Restriction, Check> = {
  'both-column-lists': {
    macros: ['get_merge_sql', 'get_merge_update_columns'],
    problemIn(config, chosen) {
      const hasBoth = ['merge_update_columns', 'merge_exclude_columns'].every((key) => isSurelySet(config.get(key)));
      if (!hasBoth || checkedLoadOf(chosen) !== 'merge') return undefined;
      const message = 'A merge takes `merge_update_columns` or `merge_exclude_columns`, and not both.';
      return { key: 'merge_exclude_columns', message };
    },
  },
  'staged-in-view': {
    macros: ['dbt_snowflake_get_tmp_relation_type'],
    problemIn(config, { subject, load, keys }) {
      const key = 'tmp_relation_type';
      const type = config.get(key);
      const isReadTwice = (load === 'delete+insert' || load === 'replace-period') && Boolean(keys?.length);
      // A catalog that is linked to a database always gets a table.
      if (!isReadTwice || !isSurelySet(type) || config.has('catalog_name')) return undefined;
      if (type === 'table' || type === 'transient') return undefined;
      return { key, message: `${subject} needs \`${key}\` to be table or transient where there is a \`unique_key\`.` };
    },
  },
  'partition-shape': {
    macros: [],
    problemIn(config, { adapter }) {
      const key = 'partition_by';
      const value = config.get(key);
      if (!isSurelySet(value) || (isMapping(value) && value.has('field'))) return undefined;
      return { key, message: `dbt-${adapter.name} needs \`${key}\` to be a mapping with \`field\` and \`data_type\`.` };
    },
  },
  'copies-in-merge': {
    macros: [],
    problemIn(config, { subject, intended }) {
      if (intended !== 'merge' || memberOf(config.get('partition_by'), 'copy_partitions') !== true) return undefined;
      return {
        key: 'partition_by',
        message: `${subject} refuses \`copy_partitions\`, which is for \`insert_overwrite\` and \`microbatch\`.`,
      };
    },
  },
  'batch-granularity': {
    macros: ['dbt_bigquery_validate_get_incremental_strategy', 'bq_validate_microbatch_config'],
    problemIn(config, { subject }) {
      const partitionBy = config.get('partition_by');
      const size = config.get('batch_size');
      // The adapter compares what is written, so neither the default of a day nor capitals will do.
      const granularity = memberOf(partitionBy, 'granularity');
      if (config.get('incremental_strategy') !== 'microbatch' || granularity === size) return undefined;
      if (![partitionBy, size, granularity].every(isKnown)) return undefined;
      const message = `${subject} needs \`partition_by\` to say \`granularity: ${textOf(size) ?? ''}\`, as \`batch_size\` does.`;
      return { key: 'partition_by', message };
    },
  },
};

const LOAD_MACROS = ['get_merge_sql', 'get_delete_insert_merge_sql', 'bq_generate_incremental_merge_build_sql'];

const TEXT_PREDICATES: Check = {
  macros: LOAD_MACROS,
  problemIn(config, chosen) {
    const use = chosen.facts.predicates[checkedLoadOf(chosen)];
    const key = predicatesKeyIn(config, use);
    const value = config.get(key);
    if (typeof value !== 'string') return undefined;
    const message = `${chosen.subject} needs \`${key}\` to be a list, and not a string.`;
    if (use?.asText === 'refused') return { key, message };
    return use?.asText === 'split' && value !== '' ? { key, message, by: 'warehouse' } : undefined;
  },
};

const FORBIDDEN_PREDICATES: Check = {
  macros: [],
  problemIn(config, { facts, load, subject }) {
    const key = predicatesKeyIn(config);
    if (facts.predicates[load]?.rows !== 'forbidden' || !isSurelySet(config.get(key))) return undefined;
    return { key, message: `${subject} refuses \`${key}\`.` };
  },
};

export function configProblemOf(node: Node, chosen: ChosenLoad): Problem | undefined {
  const checks: (readonly [FaultKind, Check])[] = [
    ...chosen.facts.restrictions.map((kind) => [kind, RESTRICTIONS[kind]] as const),
    ['text-predicates', TEXT_PREDICATES],
    ['forbids-predicates', FORBIDDEN_PREDICATES],
  ];
  for (const [kind, { macros, problemIn }] of checks) {
    const problem = problemIn(configOf(node), chosen);
    if (problem && !macros.some((name) => overrideOf(node, chosen.adapter, name))) return { kind, ...problem };
  }
  return undefined;
}

// Every guess from a name. A guess may lower a finding's severity. It never silences one, and never alone raises a warning.
import { wordSet } from '../base/word-set';
import { fileConfigOf } from '../project/lens-config';
import {
  PERIOD_FORMS,
  fits,
  namePattern,
  wordsIn,
  type ConventionName,
  type NamePattern,
} from '../project/name-patterns';
import type { Workspace } from '../project/workspace';
import type { Sql } from '../semantic/sql';

export type { ConventionName };

/** What a fact rests on: the user's word, the SQL, or only a name. */
export type Evidence = 'declared' | 'inferred' | 'guessed';

interface Convention {
  /** What a name that fits is taken for. */
  readonly meaning: string;
  /** Parted by spaces, in the form that refresh-lens.yml takes. The last that fits decides. */
  readonly patterns: string;
}

export const CONVENTIONS: Readonly<Record<ConventionName, Convention>> = {
  key: {
    meaning: 'a key or a serial number',
    patterns: `*_id *_key *_pk *_sk *_hk *_hkey hk_* pk_* sk_* id_* *_uuid *_guid *_sku *_no *_nr *_number *_seq *_sequence
      *_lsn *_offset *_rowversion`,
  },
  // A transaction is one event in any ledger or change feed, and goes by an id or a hash under each of its short names.
  event: {
    meaning: 'the id of one event, whose rows arrive together',
    patterns:
      '*_event_id *_transaction_id *_txn_id *_tx_id *_transaction_hash *_txn_hash *_tx_hash *_request_id *_trace_id',
  },
  'row-id': { meaning: "a row's own id", patterns: 'id key hash uuid unique_key unique_id' },
  tenant: {
    meaning: 'which tenant or source a row is of',
    patterns: '*_tenant_* *_source_relation *_source_system *_record_source *_blockchain *_chain_id',
  },
  slice: {
    meaning: 'a value that many rows share',
    patterns: `*_batch_* *_run_* *_load_* *_job_* *_partition_* *_tenant_* *_date_* *_day_* *_week_* *_month_* *_year_*
      *_period_* *_status_* *_state_* *_type_* *_kind_* *_category_*`,
  },
  attribute: { meaning: 'an attribute of what the key stands for', patterns: '*_name *_email *_title *_description' },
  extreme: {
    meaning: 'the least or greatest of all values, where `min` or `max` could also stand for any one',
    patterns:
      '*_first_* *_earliest_* min_* *_lowest_* *_smallest_* *_since_* max_* *_highest_* *_largest_* *_biggest_* *_peak_*',
  },

  timestamp: {
    meaning: 'an instant',
    patterns: '*_at *_ts *_dts *_ldts *_time_* *_timestamp_* *_datetime_* *_dttm *_tstamp',
  },
  minute: { meaning: 'a minute', patterns: '*_minute minute_*' },
  hour: { meaning: 'an hour', patterns: '*_hour hour_*' },
  day: { meaning: 'a day', patterns: '*_date_* *_day day_* *_dt *_ds *_on' },
  week: { meaning: 'a week', patterns: '*_week week_*' },
  month: { meaning: 'a month', patterns: '*_month month_*' },
  quarter: { meaning: 'a quarter', patterns: '*_quarter quarter_*' },
  year: { meaning: 'a year', patterns: '*_year year_*' },
  'load-time': {
    meaning: 'the time at which a row was loaded',
    patterns: `*_load_* *_loaded_* *_loaddate *_loadts *_ldts *_ingest_* *_ingested_* *_ingestion_* *_sync_* *_synced_* *_etl_*
      *_elt_* *_extract_* *_extracted_* *_import_* *_imported_* *_insert_* *_inserted_* *_received_* *_processed_* *_batch_*
      *_batched_* *_run_* *_refresh_* *_refreshed_* *_emitted_* dbt_* !*_id !*_key`,
  },
  'creation-time': {
    meaning: 'the time at which a row was first made',
    patterns: '*_created_* *_creation_* *_create_* *_createddate *_createdat *_createdon',
  },
  'change-time': {
    meaning: 'the time at which a row last changed',
    patterns:
      '*_update_* *_updated_* *_modified_* *_modification_* *_change_* *_changed_* *_lastmodified !*_by !*_id !*_count !*_type !*_reason',
  },

  'load-id': { meaning: 'the id of a load', patterns: '*_load_id *_batch_id *_run_id *_job_id *_invocation_id' },
  metadata: {
    meaning: 'metadata of the load, and no attribute',
    patterns: `_* *_load_* *_loaded_* *_loaddate *_loadts *_ldts_* *_ledts_* *_etl_* *_elt_* dv_* dw_* dwh_* dbt_* *_batch_*
      *_ingest_* *_ingested_* *_ingestion_* *_extract_* *_extracted_* *_audit_* *_cdc_* *_effective_* *_eff_* *_valid_from_*
      origin source src version start_date end_date *_source_system_* *_source_name *_source_file_* *_source_table
      *_created_at *_created_on *_created_ts *_created_date *_date_created *_updated_at *_updated_on *_updated_ts
      *_updated_date *_date_updated *_last_updated_* *_modified_at *_modified_on *_modified_ts *_modified_date
      *_date_modified *_last_modified_* *_changed_at *_inserted_at *_seen_at *_synced_at *_applied_at *_applied_date`,
  },
  'record-source': {
    meaning: 'the record source',
    patterns: '*_record_source_* *_recordsource *_rec_src_* *_record_src_* *_rec_source_* *_recsrc *_rsrc_*',
  },
  'delete-flag': {
    meaning: 'the flag or the time of a soft delete',
    patterns: '*_deleted *_isdeleted *_deleted_at *_deleted_on *_deleted_flag *_delete_flag',
  },
  'current-flag': {
    meaning: 'the flag of the current version',
    patterns: `*_current *_iscurrent *_latest *_current_flag *_current_ind *_current_indicator *_current_row *_current_record
      *_current_version *_current_yn *_current_row_flag *_current_row_indicator *_current_record_flag *_latest_flag`,
  },
  'present-value': {
    meaning: "an attribute's present value, which every version of a key carries",
    patterns: '*_current_*',
  },
  'version-start': {
    meaning: 'the start of a version',
    patterns: `*_valid_from_* *_validfrom *_effective_from_* *_effective_start_* *_effective_date *_eff_from_* *_eff_start_*
      *_row_start_* *_start_date *_start_dt *_start_ts`,
  },
  'version-end': {
    meaning: 'the end of a version',
    patterns: `*_valid_to_* *_validto *_valid_until_* *_effective_to_* *_effective_end_* *_eff_to_* *_eff_end_* *_row_end_*
      *_ledts *_load_end_* *_expiry_* *_expiration_* *_expired_* *_expires_* end_date end_dt end_ts end_at end_time
      end_timestamp`,
  },
  hash: { meaning: 'a hash key', patterns: '*_hash_* *_hashkey_* *_hk_* *_hkey_* *_sk_*' },
  hashdiff: {
    meaning: 'a hashdiff',
    patterns: `*_hashdiff_* *_diff_* *_hdiff_* *_hd_* *_row_hash_* *_rowhash *_record_hash_* *_change_hash_* *_content_hash_*
      *_attribute_hash_* *_attributes_hash_* *_attr_hash_* *_payload_hash_* *_checksum_* *_fingerprint_*`,
  },

  hub: { meaning: 'a hub', patterns: '*_hub_*' },
  link: { meaning: 'a link', patterns: '*_link_* *_lnk_*' },
  satellite: { meaning: 'a satellite', patterns: '*_sat_* *_satellite_* *_hsat_* *_lsat_* *_msat_* *_esat_*' },
  published: { meaning: 'a table that people read', patterns: '*_dim_* *_dimension_* *_fact_* *_fct_*' },
  'unique-test': {
    meaning: 'a generic test that its columns are unique',
    patterns:
      '*_unique_* *_uniqueness_* *_primary_key_* !*_not_unique_* !*_non_unique_* !*_unique_value_* !*_unique_values_*',
  },
  staging: {
    meaning: 'a table, or the schema of one, that is refilled before each load',
    patterns: '*_stg_* *_stage_* *_staging_* *_staged_* *_landing_* *_tmp_* *_temp_* *_delta_* *_batch_* *_incoming_*',
  },

  'period-start': {
    meaning: "a script's parameter for the start of the run's period",
    patterns: '*_start_* *_from_* *_begin_* *_since_* *_min_*',
  },
  'period-end': {
    meaning: 'a parameter for the end of that period',
    patterns: '*_end_* *_to_* *_until_* *_max_* *_next_*',
  },
  'period-date': { meaning: 'a parameter that gives the period as a date', patterns: 'date dt ds' },
  'period-timestamp': {
    meaning: 'a parameter that gives it as a timestamp',
    patterns: 'time timestamp ts datetime date_time datetimestamp',
  },
  'period-date-number': { meaning: 'a parameter that gives it as `20240131`', patterns: 'yyyymmdd ds_nodash' },
  'period-year-month': { meaning: 'a parameter that gives it as `2024-01`', patterns: 'year_month yearmonth' },
  'period-year': { meaning: 'a parameter for its year', patterns: 'year' },
  'period-month': {
    meaning: 'a parameter for its month: a number beside a year, and otherwise `2024-01`',
    patterns: 'month',
  },
  'period-day': {
    meaning: 'a parameter for its day: a number beside a month and a year, and otherwise a date',
    patterns: 'day',
  },
  'period-hour': { meaning: 'a parameter for its hour', patterns: 'hour' },
};

/** A part that a snippet needs a column for. */
export type Role = keyof typeof ROLES;

const CHANGED = ['updated', 'modified', 'changed']
  .flatMap((verb) => ['', '_at', 'at', '_on', '_ts', '_time', '_date', 'date'].map((ending) => `*_${verb}${ending}`))
  .concat('*_lastupdated', '*_lastmodified', '*_lastmodifieddate')
  .join(' ');

/**
 * A proposal ends up in the user's SQL, so it is guessed from fewer names than its convention is: `price_diff` must not
 * be left out of a payload. A name that is declared to have the convention's meaning plays the part too.
 */
const ROLES = {
  reference: { convention: 'key', patterns: '*_id *_key' },
  changeTime: { convention: 'change-time', patterns: CHANGED },
  loadTime: { convention: 'load-time', patterns: '*_loaded_* *_synced_* *_ingested_* !*_by' },
  loadDate: { convention: 'load-time', patterns: '*_ldts_* *_load_date_* *_load_datetime *_loaddate_*' },
  instant: { convention: 'timestamp', patterns: '*_at *_ts' },
  timestamp: { convention: 'timestamp', patterns: '*_at *_ts *_time *_timestamp' },
  day: { convention: 'day', patterns: '*_date *_day' },
  dayOfEvent: { convention: 'day', patterns: '*_on' },
  sequence: { convention: undefined, patterns: '*_lsn *_seq *_sequence *_offset' },
  hashKey: { convention: 'hash', patterns: '*_hk_* *_hash_key_* *_hashkey_*' },
  linkKey: { convention: 'link', patterns: '*_l_* *_lk_* *_lnk_* *_link_*' },
  hashdiff: { convention: 'hashdiff', patterns: '*_hd_* *_hash_diff_* *_hashdiff_*' },
  recordSource: { convention: 'record-source', patterns: CONVENTIONS['record-source'].patterns },
} as const;

const patternsIn = (patterns: string): NamePattern[] =>
  [...wordSet(patterns)].flatMap((written) => namePattern(written) ?? []);

const ROLE_PATTERNS = new Map(Object.entries(ROLES).map(([role, { patterns }]) => [role, patternsIn(patterns)]));

const BUILT_IN = new Map(Object.entries(CONVENTIONS).map(([name, { patterns }]) => [name, patternsIn(patterns)]));

const decidingPattern = (words: string, patterns: readonly NamePattern[] | undefined): NamePattern | undefined =>
  patterns?.findLast((pattern) => fits(words, pattern));

/** What names mean in one file: by its refresh-lens.yml, and failing that by the guesses above. */
export class Conventions {
  /** The names of which a `suggests` method has said yes on a guess. */
  readonly guessedNames = new Set<string>();

  constructor(
    private readonly declared: ReadonlyMap<ConventionName, readonly NamePattern[]> = new Map(),
    private readonly mayGuess = true,
  ) {}

  /** Undefined where the name has no such meaning. Give it as written, since its case may part its words. */
  evidenceFor(convention: ConventionName, name: string): 'declared' | 'guessed' | undefined {
    const words = wordsIn(name);
    const declared = decidingPattern(words, this.declared.get(convention));
    if (declared) return declared.isException ? undefined : 'declared';
    const builtIn = this.mayGuess ? decidingPattern(words, BUILT_IN.get(convention)) : undefined;
    return builtIn && !builtIn.isException ? 'guessed' : undefined;
  }

  suggests(convention: ConventionName, name: string): boolean {
    const evidence = this.evidenceFor(convention, name);
    if (evidence === 'guessed') this.guessedNames.add(name);
    return evidence !== undefined;
  }

  suggestsRole(role: Role, name: string): boolean {
    const words = wordsIn(name);
    const { convention } = ROLES[role];
    const declared = convention && decidingPattern(words, this.declared.get(convention));
    const pattern = declared ?? decidingPattern(words, ROLE_PATTERNS.get(role));
    return pattern !== undefined && !pattern.isException;
  }

  /** A quick test that spares parsing: false where no name in the text can have the meaning. */
  mayOccurIn(convention: ConventionName, text: string): boolean {
    const patterns = [...(this.declared.get(convention) ?? []), ...(BUILT_IN.get(convention) ?? [])];
    const spellings = patterns.map(({ words }) => words.slice(1, -1).replaceAll('_', '[\\W_]*'));
    return new RegExp(spellings.join('|'), 'i').test(text);
  }

  /** Load and effective dates, the record source and the like. */
  suggestsMetadata(name: string): boolean {
    const kinds = ['metadata', 'record-source', 'load-id', 'current-flag', 'version-end'] as const;
    return kinds.some((convention) => this.suggests(convention, name));
  }

  /** `order_id` and `order_total` are named after one thing. Words of time do not count, so a bare `day` goes with any name. */
  suggestsOneSubject(a: string, b: string): boolean {
    if (!this.mayGuess) return false;
    const stemsOfA = stemsIn(a);
    const stemsOfB = stemsIn(b);
    const isShared = stemsOfA.length === 0 || stemsOfB.length === 0 || stemsOfA.some((stem) => stemsOfB.includes(stem));
    if (isShared) this.guessedNames.add(a).add(b);
    return isShared;
  }

  /** `id`, or `order_id` or `order_key` in `orders` or `stg_orders`. */
  suggestsOwnKey(column: string, table: string): boolean {
    const entity = /^(.*)_(?:id|key|pk)_$/.exec(wordsIn(column))?.[1];
    if (!this.mayGuess || entity === undefined) return false;
    const tableWords = wordsIn(table);
    const namesOfTable = [entity, `${entity}s`, `${entity}es`, entity.replace(/y$/, 'ies')];
    const isOwn =
      entity === '' ? wordsIn(column) === '_id_' : namesOfTable.some((name) => tableWords.endsWith(`${name}_`));
    return isOwn && this.suggests('key', column);
  }

  /** `block_id` and `block_timestamp`. What has one instant is one event, unless the user's `event` excepts it. */
  suggestsIdAndTimeOfEvent(id: string, time: string): boolean {
    const subject = /^(_.+)_(?:id|key|number|no|hash)_$/.exec(wordsIn(id))?.[1];
    if (!this.mayGuess || subject === undefined) return false;
    if (decidingPattern(wordsIn(id), this.declared.get('event'))?.isException) return false;
    const isPair = ['timestamp', 'time', 'datetime', 'ts'].some((word) => wordsIn(time) === `${subject}_${word}_`);
    if (isPair) this.guessedNames.add(id).add(time);
    return isPair;
  }

  /** A value by which an entry of a change log says that its row was deleted. */
  suggestsDeletion(value: string): boolean {
    return this.mayGuess && DELETE_MARK.test(value);
  }

  /**
   * What a script's parameter says of the run's period. A guess needs a name that says nothing else: `run_date` and
   * `params.StartDate` are such, and `birth_date` is not.
   */
  periodRoleOf(parameter: string): PeriodRole | undefined {
    const name = parameter.slice(parameter.lastIndexOf('.') + 1);
    const isDeclared = (convention: ConventionName): boolean => this.evidenceFor(convention, name) === 'declared';
    const isExcepted = (convention: ConventionName): boolean =>
      decidingPattern(wordsIn(name), this.declared.get(convention))?.isException ?? false;
    // As in `startdate`, where nothing parts the words.
    const words = wordsIn(name.replace(/^(\p{L}{2,}?)((?:date)?time|date)$/iu, '$1_$2')).split('_');
    const edgeOf = (word: string) => PERIOD_EDGES.find((each) => this.suggests(each, word));
    const rest = words.filter((word) => word !== '' && !PERIOD_FILLERS.has(word) && !edgeOf(word)).join('_');

    const edge = PERIOD_EDGES.find(isDeclared) ?? words.map(edgeOf).findLast((each) => each && !isExcepted(each));
    const form =
      PERIOD_FORMS.find(isDeclared) ?? PERIOD_FORMS.find((each) => !isExcepted(each) && this.suggests(each, rest));
    const isBareEdge = edge !== undefined && (rest === '' || isDeclared(edge));
    return form || isBareEdge ? { edge, form: form ?? 'period-timestamp' } : undefined;
  }

  withoutGuesses(): Conventions {
    return new Conventions(this.declared, false);
  }
}

export const DELETE_MARK = /^(d|del|deleted?|removed?)$/i;

const PERIOD_EDGES = ['period-end', 'period-start'] as const;

export interface PeriodRole {
  readonly edge: (typeof PERIOD_EDGES)[number] | undefined;
  readonly form: (typeof PERIOD_FORMS)[number];
}

/** Words in a parameter's name that do not make it any other time than the run's. */
export const PERIOD_FILLERS = wordSet(
  `p v in run load batch process processing business report reporting target partition etl biz as of window period
  execution logical data interval`,
);

const TIME_WORDS = wordSet(
  'at on ts dt ds time timestamp datetime dttm tstamp minute hour day date week month quarter year',
);

/** Enough of a word to take `order` and `ordered` for one. */
const STEM_LENGTH = 4;

const stemsIn = (name: string): string[] =>
  wordsIn(name)
    .split('_')
    .filter((word) => word !== '' && !TIME_WORDS.has(word))
    .map((word) => word.slice(0, STEM_LENGTH));

export const conventionsAt = (workspace: Workspace, path: string): Conventions =>
  new Conventions(fileConfigOf(workspace, path).conventions);

/** Those of the model or script that the SQL belongs to. */
export function conventionsOf({ node, script }: Pick<Sql, 'node' | 'script'>): Conventions {
  const owner = node ?? script;
  return owner ? conventionsAt(owner.workspace, owner.path) : new Conventions();
}

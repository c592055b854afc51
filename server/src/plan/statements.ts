// The statements that most adapters share, with the points at which they differ as options.
import { flagOf } from '../project/project-file';
import type { Node } from '../project/handles';
import { step, type Job, type PlanStep } from './job';

export const SOURCE = 'DBT_INTERNAL_SOURCE';
export const DEST = 'DBT_INTERNAL_DEST';

export const lines = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n');

/** On lines of its own, so that a comment at its end cannot swallow the bracket. */
export const bracketed = (select: string): string => `(\n${select}\n)`;

export const allOf = (conditions: readonly string[]): string => conditions.join('\n  and ');

export const inBrackets = (conditions: readonly string[]): string[] => conditions.map((each) => `(${each})`);

export const fromSource = (columns: readonly string[], alias = SOURCE): string =>
  columns.map((column) => `${alias}.${column}`).join(', ');

export const selectFrom = (job: Job, source: string): string => `select ${job.columnList} from ${source}`;

export const inserting = (sql: string): PlanStep => step('Insert the new batch', sql);

export const insert = (job: Job, source: string): PlanStep =>
  inserting(`insert into ${job.target} (${job.columnList})\n(${selectFrom(job, source)})`);

/** `head` is all that comes before `where`. */
export const deleteByKey = (head: string, conditions: readonly string[]): PlanStep =>
  step('Delete the rows whose key is in the new batch', `${head}\nwhere ${allOf(conditions)}`);

export const deletePeriod = (head: string, conditions: readonly string[]): PlanStep =>
  step("Delete the rows of the batch's period", `${head}\nwhere (${allOf(conditions)})`);

export const replacePartitions = (sql: string): PlanStep => step('Replace the partitions', sql);

export const replaceRows = (sql: string): PlanStep => step("Replace the table's rows", sql);

export function keyIn({ keys }: Job, source: string, select = 'select'): string {
  const list = keys.join(', ');
  return `(${list}) in (${select} ${list} from ${source})`;
}

export const keysEqual = ({ keys }: Job, left: string, right: string): string[] =>
  keys.map((key) => `${left}.${key} = ${right}.${key}`);

/** The columns that a merge updates, where the config narrows them. */
export function chosenUpdates(job: Job, columns = job.columnNames): string[] | undefined {
  if (job.isSet('merge_update_columns')) return job.settings('merge_update_columns');
  const excluded = job.settings('merge_exclude_columns').map((name) => name.toLowerCase());
  if (excluded.length === 0) return undefined;
  return columns.filter((name) => !excluded.includes(name.toLowerCase())).map((name) => job.quote(name));
}

export const assignments = (columns: readonly string[], alias = SOURCE): string =>
  columns.map((column) => `${column} = ${alias}.${column}`).join(', ');

export const insertValues = (columns: readonly string[], alias?: string): string =>
  `insert (${columns.join(', ')})\n  values (${alias ? fromSource(columns, alias) : columns.join(', ')})`;

interface MergeParts {
  /** From `merge` to the source's alias. */
  readonly head?: string;
  readonly on?: string;
  readonly matched?: readonly string[];
  readonly notMatched?: readonly string[];
}

export const mergeHead = (job: Job, source: string): string =>
  `merge into ${job.target} as ${DEST}\nusing ${source} as ${SOURCE}`;

export const mergeOn = (job: Job, matches: readonly string[]): string =>
  allOf(inBrackets([...job.refresh.predicates, ...(matches.length > 0 ? matches : ['FALSE'])]));

/** The clauses in `matched` and `notMatched` are what follows `when matched` and `when not matched`. */
export function merge(job: Job, source: string, parts: MergeParts = {}): PlanStep {
  const {
    head = mergeHead(job, source),
    on = mergeOn(job, keysEqual(job, SOURCE, DEST)),
    matched = job.keys.length > 0 ? [`then update set ${assignments(chosenUpdates(job) ?? job.columns)}`] : [],
    notMatched = [`then ${insertValues(job.columns)}`],
  } = parts;
  return step(
    'Merge the new batch into the table',
    lines(
      head,
      `on ${on}`,
      ...matched.map((clause) => `when matched ${clause}`),
      ...notMatched.map((clause) => `when not matched ${clause}`),
    ),
  );
}

/** The start of a merge clause. */
export const thenWhere = (conditions: readonly string[]): string =>
  conditions.length > 0 ? `and ${inBrackets(conditions).join(' and ')} then` : 'then';

/** The start of a merge clause, with the condition that a config key holds. */
export const thenIf = (job: Job, key: string): string => thenWhere(job.settings(key));

export const hasNullSafeEquals = ({ project }: Node): boolean =>
  flagOf(project, 'enable_truthy_nulls_equals_macro') === true;

export const equals = (job: Job, left: string, right: string): string =>
  `(${left} ${hasNullSafeEquals(job.node) ? 'is not distinct from' : '='} ${right})`;

// What an incremental strategy does with a batch, as statements in the model's own dialect.
import { configOf } from '../../compile/config';
import { textOf } from '../../plan/config-values';
import { refreshOf } from '../../plan/refresh';
import type { Deletion, RowChanges, PlannedUpdate } from '../../plan/row-changes';
import { nullKeysMatch } from '../../plan/tolerance';
import type { Dialect } from '../../dialects/dialect';
import type { Node } from '../../project/handles';
import type { ColumnName } from '../../semantic/column';
import { columnNamed } from '../../semantic/declared-columns';
import { dialectOfProject } from '../../semantic/sql';
import { namesListedIn } from '../../semantic/writes/config-sql';
import { NotRun } from '../not-run';
import { TARGET_NAME } from '../stage';

export const BATCH_NAME = 'rehearsal_batch';

/** Parameters that the model's player gives values. */
export const PERIOD = { start: '${batch_start}', end: '${batch_end}' };

export function quotedName({ key }: ColumnName, { syntax }: Dialect): string {
  const quote = syntax.nameQuotes.charAt(0);
  return quote + key.replaceAll(quote, quote + quote) + quote;
}

export const allOf = (conditions: readonly string[]): string =>
  conditions.map((each) => `(${each})`).join(' and ') || '1 = 1';

export class StrategySql {
  private readonly stored: string;
  private readonly incoming: string;
  private readonly keys: readonly string[];

  constructor(
    private readonly node: Node,
    private readonly changes: RowChanges,
    /** Those that the target and the batch share. */
    private readonly columns: readonly ColumnName[],
  ) {
    const config = configOf(node);
    this.stored = textOf(config.get('target_alias')) ?? 'DBT_INTERNAL_DEST';
    this.incoming = textOf(config.get('source_alias')) ?? 'DBT_INTERNAL_SOURCE';
    this.keys = (refreshOf(node).keys ?? []).flatMap((key) =>
      namesListedIn(key).length > 0 ? namesListedIn(key) : key,
    );
  }

  text(): string {
    const { batchFilter, deletions, updates, insertion } = this.changes;
    const isMerge =
      updates.length > 0 || insertion?.rows === 'unmatched' || deletions.some(({ rows }) => rows === 'unmatched');
    const dropped =
      batchFilter.length > 0
        ? [`delete from ${BATCH_NAME} as ${this.stored} where (${allOf(batchFilter)}) is not true`]
        : [];
    return [
      ...dropped,
      ...(isMerge ? [this.merge()] : [...deletions.map((each) => this.deletion(each)), this.insertion()]),
    ].join(';\n');
  }

  private names(columns = this.columns): string[] {
    return columns.map((column) => quotedName(column, dialectOfProject(this.node.project)));
  }

  private merge(): string {
    const { storedFilter, deletions, updates, insertion } = this.changes;
    const equals = nullKeysMatch(this.node) ? 'is not distinct from' : '=';
    const matchedOn = this.keys.length > 0 ? this.keys : insertion?.rows === 'unmatched' ? this.names() : [];
    const matches = matchedOn.map((key) => `${this.incoming}.${key} ${equals} ${this.stored}.${key}`);
    const when = (rows: string, conditions: readonly string[]): string =>
      `when ${rows === 'matched' ? 'matched' : 'not matched by source'} and ${allOf(conditions)} then`;
    const clauses = [
      ...deletions.flatMap((each) => ('conditions' in each ? `${when(each.rows, each.conditions)} delete` : [])),
      ...updates.map((each) => `${when(each.rows, each.conditions)} ${this.update(each)}`),
      ...(insertion ? [`when not matched and ${allOf(insertion.conditions)} then insert *`] : []),
    ];
    const on = matches.length > 0 ? allOf([...matches, ...storedFilter]) : '1 = 0';
    return `merge into ${TARGET_NAME} as ${this.stored} using ${BATCH_NAME} as ${this.incoming} on ${on} ${clauses.join(' ')}`;
  }

  private update(update: PlannedUpdate): string {
    if (update.rows === 'unmatched') return update.action;
    const isAmong = (names: readonly string[], column: ColumnName): boolean =>
      names.some((name) => columnNamed([column], name));
    const changed = this.columns.filter((column) =>
      update.only.length > 0 ? isAmong(update.only, column) : !isAmong(update.except, column),
    );
    return `update set ${this.names(changed)
      .map((name) => `${name} = ${this.incoming}.${name}`)
      .join(', ')}`;
  }

  private deletion(deletion: Deletion): string {
    const { storedFilter, periodColumn } = this.changes;
    const period =
      periodColumn === undefined ? [] : [`${periodColumn} >= ${PERIOD.start}`, `${periodColumn} < ${PERIOD.end}`];
    return `delete from ${TARGET_NAME} as ${this.stored} where ${allOf([...this.picked(deletion), ...storedFilter, ...period])}`;
  }

  private picked(deletion: Deletion): string[] {
    const inBatch = (values: readonly string[]): string[] => [
      `(${values.join(', ')}) in (select ${values.join(', ')} from ${BATCH_NAME})`,
    ];
    switch (deletion.rows) {
      case 'matched':
        return [...inBatch(this.keys), ...deletion.conditions];
      case 'partitions-of-batch':
        return inBatch(this.partitions());
      case 'listed-partitions':
        return [`${this.partitions().join()} in (${deletion.partitions.join(', ')})`];
      default:
        return [];
    }
  }

  private partitions(): string[] {
    const { expressions = [], dataType, granularity } = refreshOf(this.node).partitioning ?? {};
    if (dataType === 'int64')
      throw new NotRun(
        'unsupported-strategy',
        'Partitions by ranges of integers are not rehearsed.',
        'Partition by time.',
      );
    const parts = expressions.map((text) => text.replace(/^\s*(?:tuple)?\((.*)\)\s*$/is, '$1'));
    return granularity ? parts.map((part) => `date_trunc(${part}, ${granularity})`) : parts;
  }

  private insertion(): string {
    const { insertion, deletions } = this.changes;
    const listed = insertion?.rows === 'listed-partitions' ? deletions.flatMap((each) => this.picked(each)) : [];
    return `insert into ${TARGET_NAME} (${this.names().join(', ')}) select ${this.names().join(', ')} from ${BATCH_NAME} where ${allOf(listed)}`;
  }
}

// What a rebuild itself changes, although the logic is as it was: values that each run makes up or takes from the clock.
import { query, sameItems } from '../../../base/query';
import type { Span } from '../../../base/source-file';
import { materializationOf } from '../../../compile/config';
import type { Node } from '../../../project/handles';
import type { ColumnName } from '../../../semantic/column';
import { effectOf } from '../../../semantic/effect';
import { upstreamOf, type Value } from '../../../semantic/follow';
import { loadOfNode } from '../../../semantic/load';
import { loweredOf } from '../../../semantic/lowered';
import { hasSql } from '../../../semantic/sql';
import { isVolatile } from '../../hashes/coverage';
import { antiJoinsWithTarget } from '../../predicates/anti-joins';
import { NO_CHANGE, type ColumnDifference, type ContentChange } from '../content/difference';
import { builderOfStoredTable } from '../stored-table';
import { twinOf } from '../twins';
import { anyOfReasons, reason, type Reason, type ImpactVerdict } from './verdict';

interface RemadeColumn extends ColumnName {
  /** `renumbered` is a random or a counted key. `restamped` is the time of the run. */
  readonly how: 'renumbered' | 'restamped';
}

function isCounted(parts: readonly Value[]): boolean {
  const calls = parts.filter((part) => part.kind === 'call');
  const readsOwnTable = parts.some((part) => part.kind === 'stored' && part.table.isThis);
  return calls.some(
    ({ definition, name }) => definition?.volatility === 'random' || (readsOwnTable && name === 'row_number'),
  );
}

const describe = (columns: readonly RemadeColumn[]): string[] => columns.map(({ key, how }) => `${how} ${key}`);

const remadeColumnsOf = query(
  (model: Node): readonly RemadeColumn[] => {
    if (!hasSql(model)) return [];
    const lowered = loweredOf(model, 'incremental');
    const isMadeByRun = (span: Span): boolean => lowered.sql.map.marksIn(span).some(({ kind }) => kind === 'clock');
    return (lowered.query?.columns.list ?? []).flatMap((column): RemadeColumn[] => {
      const { name, key } = column;
      const parts = [...upstreamOf([column])];
      if (isCounted(parts)) return [{ name, key, how: 'renumbered' }];
      const mayBeStamp = parts.some((part) =>
        part.kind === 'literal' ? isMadeByRun(part) : part.kind === 'call' && part.definition?.volatility,
      );
      return mayBeStamp && isVolatile({ lowered, value: column }) ? [{ name, key, how: 'restamped' }] : [];
    });
  },
  { same: (a, b) => sameItems(describe(a), describe(b)), retain: true },
);

/** Whether it stores a row again each time that its filters let the row through. */
const appendsBlindly = query(
  (model: Node): boolean => {
    const write = effectOf(model) === 'append' ? loadOfNode(model, 'incremental').own : undefined;
    return write !== undefined && antiJoinsWithTarget(write).length === 0;
  },
  { retain: true },
);

/** A load that appends whatever is past its watermark takes the rows of a rebuilt parent for new ones. */
export function doublingAfterRebuild(node: Node, { increment }: ContentChange): Reason[] {
  if (!increment || !builderOfStoredTable(node) || !appendsBlindly(node)) return [];
  const text = 'The rebuild of a parent stamps all its rows anew, so the next run would append them again.';
  return [reason(increment, text, true)];
}

/** Whether rows that an incremental model has stored are all worked out again. */
function losesStoredRows(node: Node, { action }: ImpactVerdict): boolean {
  const twin = twinOf(node);
  if (!twin || materializationOf(twin) !== 'incremental') return false;
  return action === 'full-refresh' || (action === 'run' && !builderOfStoredTable(node));
}

/** The columns that have other values once the verdict is carried out. `inherited` has the new stamps of its parents. */
export function remadeBy(
  node: Node,
  verdict: ImpactVerdict | undefined,
  inherited: ContentChange,
): Record<RemadeColumn['how'], ContentChange> {
  const cause = verdict && losesStoredRows(node, verdict) ? anyOfReasons(verdict) : undefined;
  const own = (wanted: RemadeColumn['how']): ColumnDifference[] => {
    if (!cause) return [];
    const columns = remadeColumnsOf(node).filter(({ how }) => how === wanted);
    return columns.map(({ name, key }) => ({ name, key, what: 'changed', ...cause }));
  };
  const keepsOldStamps = !cause && inherited.columns.length > 0 && builderOfStoredTable(node) !== undefined;
  return {
    renumbered: { ...NO_CHANGE, columns: own('renumbered') },
    restamped: { ...NO_CHANGE, columns: [...own('restamped'), ...(keepsOldStamps ? [] : inherited.columns)] },
  };
}

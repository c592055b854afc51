import { reloadsIn } from '../../../analysis/scripts/reloads';
import { grouped } from '../../../base/grouped';
import { referencesOn } from '../../../dialects/engines';
import { fills } from '../../../semantic/effect';
import type { Load } from '../../../semantic/load';
import { changesWorkTable } from '../../../semantic/scripts/lifetimes';
import { featuresOf } from '../../../semantic/scripts/table-features';
import { statementsWithin } from '../../../semantic/walk';
import type { Write } from '../../../semantic/write';
import { fixIn } from '../../fix-in';
import { placeOfStatement } from '../../places';
import { defineRule, type Fix } from '../../rule';

export const implicitCommit = defineRule<Load>({
  name: 'implicit-commit',
  severity: 'warning',
  summary: '`TRUNCATE` or DDL stands inside a transaction, on an engine where it commits.',
  harm: `The statement commits everything before it, and is never rolled back itself. So the transaction protects
neither readers nor a failed load. \`TRUNCATE\` does this on Redshift, Vertica, Oracle and MySQL, and \`CREATE\`,
\`ALTER\` and \`DROP\` do on Snowflake, Vertica, Oracle and MySQL. Use \`DELETE\` in place of \`TRUNCATE\`, and move DDL to
before the transaction.`,
  silent: `A transaction is always open, as on Oracle, unless the code has uncommitted changes at that point and a
\`ROLLBACK\` later.`,
  bad: {
    engine: 'redshift',
    files: { 'prices.sql': 'begin;\ntruncate prices;\ninsert into prices select * from supplier_prices;\ncommit;' },
  },
  good: {
    engine: 'redshift',
    files: { 'prices.sql': 'begin;\ndelete from prices;\ninsert into prices select * from supplier_prices;\ncommit;' },
  },
  references: referencesOn('commits'),
  check(load, report) {
    if (!load.writes.some(({ interrupts }) => interrupts)) return;
    const changes = load.writes.filter((write) => changesRows(write) && !changesWorkTable(write));
    const byTransaction = grouped(changes, ({ transaction }) => transaction);
    const reloadStarts = new Set(reloadsIn(load).map(({ cleared }) => cleared[0]));
    for (const write of load.writes) {
      const { interrupts } = write;
      if (!interrupts) continue;
      const pending = byTransaction.get(interrupts)?.at(-1);
      if (!interrupts.begin && !(pending && isFollowedByRollback(write))) continue;
      const harm = harmOf(write, reloadStarts.has(write), pending);
      report({
        ...placeOfStatement(write),
        message: `On ${load.dialect.title}, this statement commits the open transaction. ${harm}`,
        fixes: deleteInstead(write),
      });
    }
  },
});

function harmOf({ statement, name }: Write, isReloaded: boolean, pending: Write | undefined): string {
  if (statement?.kind === 'truncate' && isReloaded)
    return `Readers will see ${name} empty, and a later failure will leave it so. Use DELETE, or swap in a new table.`;
  const lost = pending ? `the change to ${pending.name}` : `what it does to ${name}`;
  return `A later failure will not undo ${lost}. Move it out of the transaction.`;
}

const changesRows = (write: Write): boolean => fills(write) || ['update', 'delete', 'empty'].includes(write.effect);

/** A ROLLBACK later in its routine or block or, at the top level, as the transaction's end. */
function isFollowedByRollback({ lowered: { statements }, routine, start, end }: Write): boolean {
  const around = routine ?? statements.find((each) => each.start < start && end <= each.end);
  const later = (around ? statementsWithin([around]) : statements)
    .filter((each) => each.kind === 'transaction')
    .filter((each) => each.start > start);
  return (around ? later : later.slice(0, 1)).some(({ action }) => action === 'rollback');
}

/** Never safe: unlike TRUNCATE, DELETE fires triggers, cascades and does not restart an identity. */
function deleteInstead({ load, lowered: { sql }, statement, target, targetSpan }: Write): Fix[] {
  if (statement?.kind !== 'truncate' || statement.tables.length > 1 || statement.end !== targetSpan?.end) return [];
  const features = featuresOf(load.workspace, target);
  if (features.has('trigger') || features.has('foreign key') || features.has('identity')) return [];
  const verb = sql.sql[statement.start] === 't' ? 'delete from ' : 'DELETE FROM ';
  return fixIn(sql, { title: 'Use DELETE, which can be rolled back', safe: false }, [
    { start: statement.start, end: targetSpan.start, text: verb },
  ]);
}

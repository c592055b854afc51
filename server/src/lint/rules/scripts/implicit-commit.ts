import { changesOfLoad, type Load } from '../../../analysis/scripts/loads';
import { reloadsIn } from '../../../analysis/scripts/reloads';
import { fills, type Step, type TableStep } from '../../../semantic/scripts/step';
import { featuresOf } from '../../../analysis/scripts/table-features';
import { changesWorkTable } from '../../../semantic/scripts/work-tables';
import { grouped } from '../../../base/grouped';
import { referencesOn } from '../../../dialects/engines';
import { findAll } from '../../../sql/walk';
import { fixIn } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { nameOf, placeOf } from './reporting';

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
    const changes = changesOfLoad(load);
    const byTransaction = grouped(
      changes.filter((step) => changesRows(step) && !changesWorkTable(step)),
      ({ transaction }) => transaction,
    );
    for (const step of changes) {
      const { interrupts } = step;
      if (!interrupts) continue;
      const pending = byTransaction.get(interrupts)?.at(-1);
      if (!interrupts.begin && !(pending && isFollowedByRollback(step))) continue;
      const isReloaded = reloadsIn(step.sql).some(({ cleared }) => cleared[0] === step);
      const harm = harmOf(step, isReloaded, pending);
      report({
        ...placeOf(step),
        message: `On ${load.dialect.title}, this statement commits the open transaction. ${harm}`,
        fixes: deleteInstead(load, step),
      });
    }
  },
});

function harmOf(step: TableStep, isReloaded: boolean, pending: TableStep | undefined): string {
  if (step.statement.kind === 'truncate' && isReloaded) {
    return `Readers will see ${nameOf(step)} empty, and a later failure will leave it so. Use DELETE, or swap in a new table.`;
  }
  const harm = pending
    ? `A later failure will not undo the change to ${nameOf(pending)}`
    : `A later failure will not undo what it does to ${nameOf(step)}`;
  return `${harm}. Move it out of the transaction.`;
}

const changesRows = (step: Step): boolean => fills(step) || ['update', 'delete', 'empty'].includes(step.effect);

/** A ROLLBACK later in its routine or block or, at the top level, as the transaction's end. */
function isFollowedByRollback({ sql, routine, statement }: Step): boolean {
  const { statements } = sql.tree;
  const around = routine ?? statements.find(({ start, end }) => start < statement.start && statement.end <= end);
  const controls = around ? findAll(around, 'transaction') : statements.filter((each) => each.kind === 'transaction');
  const later = controls.filter(({ start }) => start > statement.start);
  return (around ? later : later.slice(0, 1)).some(({ action }) => action === 'rollback');
}

/** Never safe: unlike TRUNCATE, DELETE fires triggers, cascades and does not restart an identity. */
function deleteInstead({ workspace }: Load, { sql, statement, target }: TableStep): Fix[] {
  if (statement.kind !== 'truncate' || statement.tables.length > 1 || statement.end > target.name.end) return [];
  const features = featuresOf(workspace, target.key);
  if (features.has('trigger') || features.has('foreign key') || features.has('identity')) return [];
  const verb = sql.sql[statement.start] === 't' ? 'delete from ' : 'DELETE FROM ';
  return fixIn(sql, { title: 'Use DELETE, which can be rolled back', safe: false }, [
    { start: statement.start, end: target.name.start, text: verb },
  ]);
}

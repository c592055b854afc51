import { nullSourceOf } from '../../../analysis/keys/null-keys';
import { notInSubquery } from '../../../analysis/predicates/anti-joins';
import { conditionsAmong } from '../../../analysis/predicates/conditions';
import { flowInto, readsTarget, relationsOf, targetReadsOf } from '../../../analysis/predicates/flow';
import { storedValueOf } from '../../../analysis/time/timeline';
import { valueTraitsOf } from '../../../dialects/value-traits';
import type { Column } from '../../../semantic/column';
import { isIncremental } from '../../../semantic/effect';
import { isCall, type Subquery } from '../../../semantic/expr';
import { definitionOf } from '../../../semantic/follow';
import { isNeverNull } from '../../../semantic/nullability';
import { findIn } from '../../../semantic/walk';
import { writtenColumn, type Write } from '../../../semantic/write';
import { asNotExists } from '../../fixes/not-exists';
import { incrementalSql, modelExample } from '../../refreshes/examples';
import { NULL_CAUSES, placeIn } from '../../refreshes/places';
import { defineRule } from '../../rule';

export const notInNull = defineRule<Write>({
  name: 'not-in-null',
  severity: 'warning',
  summary: 'New rows are picked with `NOT IN` against a column of the target that may hold NULL.',
  harm: `Once the list holds one NULL, \`NOT IN\` is true of no row. The load goes on succeeding and never adds another
row. \`NOT EXISTS\` has no such trap. It is a warning where the SQL itself makes the column NULL, and otherwise a note.`,
  silent: `The column is known not to be NULL: by a \`not_null\` test, a constraint, its expression or a filter in the
subquery. On ClickHouse, which passes over NULL in the list.`,
  bad: modelExample(
    'order_log',
    incrementalSql('', 'nullif(id, 0) as id, amount', 'id not in (select id from {{ this }})'),
  ),
  good: modelExample(
    'order_log',
    incrementalSql('', 'id, amount', 'not exists (select 1 from {{ this }} as stored where stored.id = orders.id)'),
  ),
  check(write, report) {
    if (!isIncremental(write.effect) || valueTraitsOf(write.load.dialect).inSkipsNull) return;
    if (targetReadsOf(write).length === 0) return;
    for (const { expr: condition } of conditionsAmong(relationsOf(write))) {
      for (const call of findIn(condition, 'call')) {
        const { value, list } = notInSubquery(call) ?? {};
        const column = list?.query.columns.list.find((each) => !isNeverNull(each));
        if (!value || !list || !column || !listsTarget(write, list)) continue;
        const name = storedNameOf(column);
        if (storedValueOf(write, name)?.hasUnknownPart) continue;
        const written = writtenColumn(write, name);
        const source = nullSourceOf(write, column) ?? (written && nullSourceOf(write, written));
        report({
          ...placeIn(write, call),
          severity: source ? 'warning' : 'info',
          message: source
            ? `${name || 'This list'} is NULL for some rows of ${write.name}, since ${NULL_CAUSES[source.because]}. From then on this NOT IN is true of no row, and nothing loads again. Use NOT EXISTS.`
            : `If ${write.name} ever holds a NULL ${name || 'here'}, this NOT IN is true of no row, and nothing loads again. Use NOT EXISTS.`,
          fixes: isCall(call, 'not in') && call === condition ? asNotExists(write.lowered, value, list) : [],
        });
      }
    }
  },
});

const listsTarget = (write: Write, { query }: Subquery): boolean =>
  [...flowInto(query)].some((relation) => readsTarget(write, relation));

function storedNameOf(column: Column): string {
  const definition = definitionOf(column);
  return definition.kind === 'stored' ? definition.name : column.name;
}

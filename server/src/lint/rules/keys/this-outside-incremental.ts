import { conditionsAmong } from '../../../analysis/predicates/conditions';
import { relationsOf, scansAmong } from '../../../analysis/predicates/flow';
import { encloses } from '../../../base/source-file';
import { compiledAlone } from '../../../compile/compiled';
import { refreshOf } from '../../../plan/refresh';
import { valueTraitsOf } from '../../../dialects/value-traits';
import type { Node } from '../../../project/handles';
import { creates } from '../../../semantic/effect';
import { loadOfNode } from '../../../semantic/load';
import type { Scan } from '../../../semantic/relation';
import type { Operation } from '../../../semantic/write';
import { after, before, fixIn } from '../../fix-in';
import { detachable } from '../../fixes/keywords';
import { incrementalSql, latest, modelExample } from '../../refreshes/examples';
import { placeIn } from '../../refreshes/places';
import { defineRule, type Fix } from '../../rule';

const FILTER = `updated_at >= ${latest('updated_at')}`;

export const thisOutsideIncremental = defineRule<Node>({
  name: 'this-outside-incremental',
  severity: 'error',
  summary: 'The SQL reads `{{ this }}` on the first run, when the table does not exist.',
  harm: `The model works where its table is already there, and fails in every new schema: in CI, for a new colleague, or
after the table is dropped. Put the read under \`{% if is_incremental() %}\`.`,
  silent: 'The template asks the warehouse whether the table exists, or a pre-hook creates it.',
  bad: modelExample('orders_now', incrementalSql("unique_key='id'", 'id, updated_at', undefined, `where ${FILTER}`)),
  good: modelExample('orders_now', incrementalSql("unique_key='id'", 'id, updated_at', FILTER)),
  check(model, report) {
    const { materialization, custom } = refreshOf(model);
    if (model.kind !== 'model' || custom || !['incremental', 'table', 'view'].includes(materialization ?? '')) return;
    const { relations, assumptions } = compiledAlone(model, 'first');
    if (!relations.some(({ node }) => node === model)) return;
    const { operations, own } = loadOfNode(model, 'first');
    const earlier = operations.slice(0, own?.index);
    if (!own || earlier.some(mayCreateTable)) return;
    const sent =
      assumptions.length > 0 ? [] : earlier.filter(({ origin, effect }) => origin === 'template' && effect === 'read');
    for (const operation of [own, ...sent]) {
      for (const scan of checkedScansOf(operation).filter(({ table }) => table.isThis)) {
        if (operation.lowered.sql.map.marksIn(scan.nameSpan).some(({ kind }) => kind === 'assumed')) continue;
        report({
          ...placeIn(operation, scan.nameSpan),
          message: `${model.name} reads its own table on its first run, when that does not exist, so it fails in any new schema. Read it only under is_incremental().`,
          fixes: materialization === 'incremental' && operation === own ? wrapped(own, scan) : [],
        });
      }
    }
  },
});

const mayCreateTable = ({ origin, effect, statement }: Operation): boolean =>
  origin === 'hook' && (creates(effect) || (effect === 'unknown' && statement?.kind === 'command'));

/** Those whose tables the engine looks for. */
function checkedScansOf(operation: Operation): Scan[] {
  const { model, lowered, load } = operation;
  return scansAmong(model && valueTraitsOf(load.dialect).checksUnusedCtes ? lowered.sources : relationsOf(operation));
}

function wrapped(operation: Operation, scan: Scan): Fix[] {
  const { sql } = operation.lowered;
  const condition = conditionsAmong(relationsOf(operation)).find(({ expr }) => encloses(expr, scan));
  const span = condition && detachable(sql, condition);
  if (!span) return [];
  return fixIn(sql, { title: 'Apply this condition only on incremental runs', safe: false }, [
    before(span, '{% if is_incremental() %}'),
    after(span, '{% endif %}'),
  ]);
}

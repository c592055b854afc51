import { nullKeysOf } from '../../../analysis/keys/null-keys';
import { optionalKeysOf } from '../../../analysis/keys/optional-keys';
import { flowOf } from '../../../analysis/predicates/flow';
import { nullKeysMatch } from '../../../plan/tolerance';
import type { Node } from '../../../project/handles';
import { columnNamed } from '../../../semantic/declared-columns';
import type { Expr } from '../../../semantic/expr';
import { schemaOf } from '../../../semantic/schema';
import { writtenColumn, type Write } from '../../../semantic/write';
import { after, before, fixIn } from '../../fix-in';
import { incrementalSql, withSourceColumn } from '../../refreshes/examples';
import { NULL_CAUSES, placeIn, placeOfKey, placeOfWrite, quote } from '../../refreshes/places';
import { defineRule, type Fix } from '../../rule';

const selecting = (coupon: string) =>
  withSourceColumn('{name: id, data_tests: [not_null]}')(
    'order_coupons',
    incrementalSql("unique_key=['id', 'coupon']", `id, ${coupon} as coupon, amount`),
  );

export const nullableKey = defineRule<Write>({
  name: 'nullable-key',
  severity: 'warning',
  summary: 'The SQL makes a key column NULL for some rows.',
  harm: `NULL equals nothing, so such a row never matches its stored copy, and each run that reads it inserts it again.
Give the column a value in place of NULL.`,
  silent: `A \`not_null\` test covers the column, or a filter may remove the NULLs. The NULL is in an arm of a union
whose rows end at a fixed date, which the increment has passed. The adapter or the merge matches NULL with NULL. An outer join that looks up a foreign key is no evidence, since most always find a match. One on a table's own
tested key is, unless a \`relationships\` test says that each row has a partner.`,
  bad: selecting("nullif(coupon, '')"),
  good: selecting("coalesce(nullif(coupon, ''), 'none')"),
  check(write, report) {
    const { model, effect } = write;
    if (effect !== 'upsert' && (effect !== 'insert-new' || model)) return;
    const proved = nullKeysOf(write).map(({ name, because, expr }) => ({ name, expr, cause: NULL_CAUSES[because] }));
    const optional = optionalKeysOf(write).map(({ name, column }) => ({
      name,
      expr: column,
      cause: 'it comes from an outer join that need not find a row',
    }));
    for (const { name, cause, expr } of [...proved, ...optional]) {
      if (model && (isTestedNotNull(model, name) || nullKeysMatch(model) !== false)) continue;
      const ofKey = model ? placeOfKey(model, name) : placeOfWrite(write);
      report({
        ...(expr ? placeIn(write, expr) : ofKey),
        message: `The key column ${name} is NULL for some rows, since ${cause}${expr ? '' : ' upstream'}. NULL never matches, so each run that reads those rows adds them to ${write.name} again. Give it a value with coalesce.`,
        links: expr ? [{ location: ofKey.location, message: 'It is part of this key.' }] : [],
        fixes: expr ? withValue(write, name, expr) : [],
      });
    }
  },
});

const isTestedNotNull = (model: Node, name: string): boolean =>
  columnNamed(schemaOf(model).columns, name)?.nullability.kind === 'never';

/** A bare column in a select list gives its name to the result, which a call around it would not. */
function aliasAfter(write: Write, expr: Expr): string {
  const isWholeItem = flowOf(write).some(
    (each) => each.kind === 'project' && each.items.some(({ start, end }) => start === expr.start && end === expr.end),
  );
  return isWholeItem && expr.kind === 'column' ? ` as ${quote(write, expr.nameSpan)}` : '';
}

function withValue(write: Write, key: string, expr: Expr): Fix[] {
  const comparedWith = expr.kind === 'call' ? expr.args[1] : undefined;
  const { family } =
    (expr.kind === 'literal' ? writtenColumn(write, key)?.type : (expr.type ?? comparedWith?.type)) ?? {};
  const value = family === 'text' ? "'none'" : family === 'integer' || family === 'decimal' ? '-1' : undefined;
  if (value === undefined) return [];
  const edits =
    expr.kind === 'literal'
      ? [{ start: expr.start, end: expr.end, text: value }]
      : [before(expr, 'coalesce('), after(expr, `, ${value})${aliasAfter(write, expr)}`)];
  return fixIn(write.lowered.sql, { title: `Use ${value} in place of NULL`, safe: false }, edits);
}

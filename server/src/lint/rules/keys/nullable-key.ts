import type { Facts } from '../../../analysis/columns/fact-values';
import { factsOfColumn } from '../../../analysis/columns/facts';
import { unquoted, type TableRefresh } from '../../../analysis/refresh/description';
import { nullKeysOf } from '../../../analysis/refresh/null-keys';
import { nullKeysMatch } from '../../../compile/plan/tolerance';
import { after, before, fixIn } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeIn, placeOfKey, placeOfRefresh } from '../refreshes/places';

const selecting = (coupon: string) =>
  modelExample('order_coupons', incrementalSql("unique_key=['id', 'coupon']", `id, ${coupon} as coupon, amount`));

const CAUSES = {
  'null literal': 'a NULL is selected for it',
  'case without else': 'its CASE has no ELSE',
  nullif: 'it comes from NULLIF',
};

export const nullableKey = defineRule<TableRefresh>({
  name: 'nullable-key',
  severity: 'warning',
  summary: 'The SQL makes a key column NULL for some rows.',
  harm: `NULL equals nothing, so such a row never matches its stored copy, and each run that reads it inserts it again.
Give the column a value in place of NULL.`,
  silent: `A \`not_null\` test covers the column, or a filter may remove the NULLs. The adapter or the merge matches NULL
with NULL. An outer join alone is no evidence, since most always find a match.`,
  bad: selecting("nullif(coupon, '')"),
  good: selecting("coalesce(nullif(coupon, ''), 'none')"),
  check(refresh, report) {
    const { model, method } = refresh;
    if (method !== 'upsert' && (method !== 'insert-new' || model)) return;
    for (const { name, facts } of nullKeysOf(refresh)) {
      if (!facts.because) continue;
      const key = refresh.names().keyOf({ name: unquoted(name), quoted: name !== unquoted(name) });
      if (model && (factsOfColumn(model, key).nullability === 'never' || nullKeysMatch(model) !== false)) continue;
      const elsewhere = model ? placeOfKey(model, name) : placeOfRefresh(refresh);
      report({
        ...(facts.at ? placeIn(refresh, facts.at) : elsewhere),
        message: `The key column ${name} is NULL for some rows, since ${CAUSES[facts.because]}${facts.at ? '' : ' upstream'}. NULL never matches, so each run that reads those rows adds them to ${refresh.name} again. Give it a value with coalesce.`,
        links: facts.at ? [{ location: elsewhere.location, message: 'It is part of this key.' }] : [],
        fixes: withValue(refresh, facts),
      });
    }
  },
});

function withValue(refresh: TableRefresh, { at, type }: Facts): Fix[] {
  const comparedWith = at?.kind === 'call' ? at.args[1] : undefined;
  const isText = type === 'text' || (comparedWith?.kind === 'literal' && comparedWith.type === 'string');
  const value = isText ? "'none'" : type === 'integer' || type === 'decimal' ? '-1' : undefined;
  if (!at || value === undefined) return [];
  const edits =
    at.kind === 'literal'
      ? [{ start: at.start, end: at.end, text: value }]
      : [before(at, 'coalesce('), after(at, `, ${value})`)];
  return fixIn(refresh.names().sql, { title: `Use ${value} in place of NULL`, safe: false }, edits);
}

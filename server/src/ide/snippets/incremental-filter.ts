// Adds a watermark to a model's query.
import filter from '../../../../snippets/actions/make-incremental.njk?raw';
import { bindingOf } from '../../analysis/columns/binding';
import { namesOf, type Names } from '../../analysis/columns/names';
import { outputOf } from '../../analysis/columns/results';
import { innermost } from '../../analysis/columns/scopes';
import { columnNamed } from '../../analysis/columns/shape';
import { isAggregate } from '../../analysis/functions';
import type { TextEdit } from '../../base/edit';
import { touches, type SourceFile } from '../../base/source-file';
import { idiomsOf } from '../../dialects/idioms/of-dialect';
import { parseTemplate } from '../../jinja/syntax/parse';
import type { Node } from '../../project/handles';
import type { Query, Select } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import { render } from './templates';

/** Whether a condition added at its end only leaves rows out, and changes no value in the others. */
const takesCondition = (query: Query, select: Select): boolean =>
  query.body === select &&
  select.from.length > 0 &&
  [
    query.orderBy,
    query.settings,
    query.unread,
    select.groupBy,
    select.distinctOn,
    select.windows,
    select.otherClauses,
    select.unread,
  ].every(({ length }) => length === 0) &&
  [query.limit, query.limitBy, select.top, select.having, select.qualify].every((clause) => clause === undefined) &&
  !select.groupByAll &&
  !(select.where?.kind === 'operation' && select.where.operator === 'or') &&
  !select.items.some((item) => findAll(item, 'call').some((call) => call.over ?? isAggregate(call)));

/** The time column as the query's own WHERE can name it. Undefined where the query must be wrapped. */
function valueIn(names: Names, query: Query, time: string): string | undefined {
  const select = innermost(query);
  if (select.kind !== 'select' || !takesCondition(query, select)) return undefined;
  const column = columnNamed(outputOf(names).list, time);
  if (column?.kind === 'passed') return select.from.length === 1 ? time : undefined;
  const value = column?.kind === 'selected' ? column.expression : undefined;
  const isInput = value?.kind === 'column' && bindingOf(names, value).input !== undefined;
  return isInput ? names.sql.sql.slice(value.start, value.end) : undefined;
}

/** The filter applies to the query's result, so that totals and windows are still worked out over all rows. */
export function filterEdits(node: Node, file: SourceFile, time: string, isDate: boolean): TextEdit[] | undefined {
  const names = namesOf(node, 'first');
  const [query, ...others] = names.sql.tree.statements;
  if (query?.kind !== 'query' || others.length > 0) return undefined;
  const sql = idiomsOf(names.sql.dialect);
  const context = {
    sql,
    time,
    target: '{{ this }}',
    start: isDate ? sql.date('1900-01-01') : sql.timestamp('1900-01-01 00:00:00'),
  };
  const end = { start: file.text.trimEnd().length, end: file.text.length };

  const value = valueIn(names, query, time);
  if (value !== undefined) {
    const keyword = query.body.kind === 'select' && query.body.where ? '  AND' : 'WHERE';
    return [{ ...end, text: `\n${render(filter, { ...context, keyword, value })}\n` }];
  }
  // The CTEs stay outside the brackets, since SQL Server takes none inside.
  const { site, verbatim } = names.sql.map.originOf({ start: query.body.start, end: query.body.start + 1 });
  const isTopLevel = parseTemplate(file).body.some((each) => each.kind === 'text' && touches(each, site.start));
  if (!verbatim || !isTopLevel) return undefined;
  return [
    { start: site.start, end: site.start, text: 'SELECT * FROM (\n' },
    { ...end, text: `\n) s\n${render(filter, { ...context, keyword: 'WHERE', value: `s.${time}` })}\n` },
  ];
}

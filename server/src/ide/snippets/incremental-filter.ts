// Adds a watermark to a model's query.
import filter from '../../../../snippets/actions/make-incremental.njk?raw';
import { bindingOf } from '../../analysis/columns/binding';
import { namesOf, type Names } from '../../analysis/columns/names';
import { outputOf } from '../../analysis/columns/results';
import { innermost } from '../../analysis/columns/scopes';
import { columnNamed } from '../../analysis/columns/shape';
import type { TextEdit } from '../../base/edit';
import { touches, type SourceFile } from '../../base/source-file';
import { idiomsOf } from '../../dialects/idioms/of-dialect';
import { parseTemplate } from '../../jinja/syntax/parse';
import { ownTextOf } from '../../lint/fix-in';
import type { Node } from '../../project/handles';
import type { Query, Select } from '../../sql/tree';
import { render } from './templates';

interface TimeColumn {
  readonly time: string;
  readonly isDate: boolean;
  readonly mayBeNull: boolean;
}

/** Whether a WHERE can be added at its very end. */
const takesCondition = (query: Query, select: Select): boolean =>
  query.body === select && query.orderBy.length + query.settings.length + select.windows.length === 0;

/** The time column as the query's own WHERE can name it. Undefined where the query must be wrapped. */
function valueIn(names: Names, query: Query, time: string): string | undefined {
  const select = innermost(query);
  if (select.kind !== 'select' || !takesCondition(query, select)) return undefined;
  const column = columnNamed(outputOf(names).list, time);
  if (column?.kind === 'passed') return time;
  const value = column?.kind === 'selected' ? column.expression : undefined;
  const isInput = value?.kind === 'column' && bindingOf(names, value).input !== undefined;
  return isInput ? ownTextOf(names.sql, value) : undefined;
}

/** For a query that has no filter, join or grouping. */
export function filterEdits(
  node: Node,
  file: SourceFile,
  { time, isDate, mayBeNull }: TimeColumn,
): TextEdit[] | undefined {
  const names = namesOf(node, 'first');
  const [query, ...others] = names.sql.tree.statements;
  if (query?.kind !== 'query' || others.length > 0 || /;\s*$/.test(names.sql.sql)) return undefined;
  const sql = idiomsOf(names.sql.dialect);
  const context = {
    sql,
    time,
    mayBeNull,
    target: '{{ this }}',
    start: isDate ? sql.date('1900-01-01') : sql.timestamp('1900-01-01 00:00:00'),
  };
  const end = { start: file.text.trimEnd().length, end: file.text.length };

  const value = valueIn(names, query, time);
  if (value !== undefined) return [{ ...end, text: `\n${render(filter, { ...context, value })}\n` }];
  // The CTEs stay outside the brackets, since SQL Server takes none inside.
  const { site, verbatim } = names.sql.map.originOf({ start: query.body.start, end: query.body.start + 1 });
  const isTopLevel = parseTemplate(file).body.some((each) => each.kind === 'text' && touches(each, site.start));
  if (!verbatim || !isTopLevel) return undefined;
  return [
    { start: site.start, end: site.start, text: 'SELECT * FROM (\n' },
    { ...end, text: `\n) s\n${render(filter, { ...context, value: `s.${time}` })}\n` },
  ];
}

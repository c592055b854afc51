// Adds a watermark to a model's query.
import filter from '../../../snippets/actions/make-incremental.njk?raw';
import type { TextEdit } from '../base/edit';
import { touches, type SourceFile } from '../base/source-file';
import { idiomsOf } from '../dialects/idioms/of-dialect';
import { parseTemplate } from '../jinja/syntax/parse';
import { ownTextOf } from '../lint/fix-in';
import type { Node } from '../project/handles';
import { columnNamed } from '../semantic/declared-columns';
import type { Lowered } from '../semantic/lower/lower';
import { loweredOf } from '../semantic/lowered';
import type { Query } from '../sql/tree';
import { render } from './templates';

interface TimeColumn {
  readonly time: string;
  readonly isDate: boolean;
  readonly mayBeNull: boolean;
}

/** Whether a WHERE can be added at its very end. */
const takesCondition = ({ body, orderBy, settings }: Query): boolean =>
  body.kind === 'select' && orderBy.length + settings.length + body.windows.length === 0;

/** The time column as the query's own WHERE can name it. Undefined where the query must be wrapped. */
function valueIn({ sql, query }: Lowered, written: Query, time: string): string | undefined {
  const column = query && takesCondition(written) ? columnNamed(query.columns.list, time) : undefined;
  if (column?.kind === 'passed') return time;
  const value = column?.kind === 'computed' ? column.expr : undefined;
  return value?.kind === 'column' && value.source ? ownTextOf(sql, value) : undefined;
}

/** For a query that has no filter, join or grouping. */
export function filterEdits(
  node: Node,
  file: SourceFile,
  { time, isDate, mayBeNull }: TimeColumn,
): TextEdit[] | undefined {
  const lowered = loweredOf(node, 'first');
  const [query, ...others] = lowered.sql.tree.statements;
  if (query?.kind !== 'query' || others.length > 0 || /;\s*$/.test(lowered.sql.sql)) return undefined;
  const sql = idiomsOf(lowered.sql.dialect);
  const context = {
    sql,
    time,
    mayBeNull,
    target: '{{ this }}',
    start: isDate ? sql.date('1900-01-01') : sql.timestamp('1900-01-01 00:00:00'),
  };
  const end = { start: file.text.trimEnd().length, end: file.text.length };

  const value = valueIn(lowered, query, time);
  if (value !== undefined) return [{ ...end, text: `\n${render(filter, { ...context, value })}\n` }];
  // The CTEs stay outside the brackets, since SQL Server takes none inside.
  const { start } = query.body;
  const { site, verbatim } = lowered.sql.map.originOf({ start, end: start + 1 });
  const isTopLevel = parseTemplate(file).body.some((each) => each.kind === 'text' && touches(each, site.start));
  if (!verbatim || !isTopLevel) return undefined;
  return [
    { start: site.start, end: site.start, text: 'SELECT * FROM (\n' },
    { ...end, text: `\n) s\n${render(filter, { ...context, value: `s.${time}` })}\n` },
  ];
}

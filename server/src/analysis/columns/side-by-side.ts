import { unknownColumns, unresolved, type Column, type ColumnName, type Columns } from './column';
import type { Names } from './names';

/** Far more than an engine allows. Without a limit, 40 CTEs that each join the last to itself would never finish. */
const MOST_COLUMNS = 50_000;

/** The columns of each part in turn. */
export function sideBySide(names: Names, parts: readonly (Columns | Column)[]): Columns {
  const list: Column[] = [];
  const open: Columns[] = [];
  let after = 0;
  for (const part of parts) {
    if ('kind' in part) {
      list.push(part);
      continue;
    }
    if (part.gap && open.push(part) === 1) after = list.length + part.gap.after;
    if (list.length + part.list.length > MOST_COLUMNS)
      return unknownColumns(`A star gives over ${MOST_COLUMNS} columns.`);
    for (const column of part.list) list.push(column);
  }
  const reason = open[0]?.gap?.reason;
  if (reason === undefined) return { list, gap: undefined };
  const suppose = (name: ColumnName): Column | undefined =>
    oneOf(
      name,
      open.flatMap((part) => names.find(part, name) ?? []),
    );
  return { list, gap: { reason, after, suppose } };
}

export function oneOf(name: ColumnName, candidates: readonly Column[]): Column | undefined {
  if (candidates.length < 2) return candidates[0];
  return unresolved(name, 'ambiguous', `More than one table may hold ${name.name}.`, candidates);
}

import type { Columns } from '../../analysis/columns/column';
import { columnsOfCte, columnsOfTable } from '../../analysis/columns/inputs';
import { code, firstFew, md, paragraphs, type Markdown } from '../markdown';
import type { CursorFeature, Hover } from '../results';
import { columnHover, namedColumnHover } from './column-hover';
import { subjectAt, type Subject } from './subject';

const MOST_COLUMNS = 60;

function columnList({ list, gap }: Columns): Markdown {
  const names = firstFew(list, ({ name }) => code(name || '?'), MOST_COLUMNS);
  return paragraphs(list.length > 0 && md`**${gap ? 'Known columns' : 'Columns'}:** ${names}`, gap?.reason);
}

function describe(subject: Subject): Markdown | undefined {
  switch (subject.kind) {
    case 'column':
      return columnHover(subject);
    case 'named column':
      return namedColumnHover(subject);
    case 'cte':
      return paragraphs(md`**${subject.cte.name.name}** · CTE`, columnList(columnsOfCte(subject.names, subject.cte)));
    case 'star':
      return columnList(subject.columns);
    case 'table':
      return columnList(columnsOfTable(subject.names, subject.table));
  }
}

/** On a column, a CTE, a star or a table. */
export const sqlHoverAt: CursorFeature<Hover | undefined> = (workspace, path, offset) => {
  const found = subjectAt(workspace, path, offset);
  const contents = found && describe(found.subject);
  return contents && { span: found.span, contents };
};

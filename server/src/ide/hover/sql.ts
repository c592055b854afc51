import { md, paragraphs, type Markdown } from '../markdown';
import type { CursorFeature, Hover } from '../results';
import { columnHover, namedColumnHover } from './column';
import { columnList } from '../columns/column-list';
import { subjectAt, type Subject } from '../columns/subject';
import { tableHover } from './table';

function describe(subject: Subject): Markdown {
  switch (subject.kind) {
    case 'column':
      return columnHover(subject);
    case 'named column':
      return namedColumnHover(subject);
    case 'cte':
      return paragraphs(md`**${subject.cte.name.name}** · CTE`, columnList(subject.cte.columns));
    case 'star':
      return columnList(subject.columns);
    case 'table':
      return tableHover(subject);
  }
}

/** On a column, a CTE, a star or a table. */
export const sqlHoverAt: CursorFeature<Hover | undefined> = (workspace, path, offset) => {
  const found = subjectAt(workspace, path, offset);
  return found && { span: found.span, contents: describe(found.subject) };
};

import type { Schema, SchemaColumn } from '../../semantic/schema';
import { code, firstFew, md, paragraphs, type Markdown } from '../markdown';

const MOST_COLUMNS = 60;

export function columnList({ list, gap }: { list: readonly SchemaColumn[]; gap?: Schema['gap'] }): Markdown {
  const names = firstFew(list, ({ name }) => code(name || '?'), MOST_COLUMNS);
  return paragraphs(list.length > 0 && md`**${gap ? 'Known columns' : 'Columns'}:** ${names}`, gap?.reason);
}

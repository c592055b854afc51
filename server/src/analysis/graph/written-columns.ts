// What the scripts that load a table put into each of its columns.
import type { ColumnName } from '../columns/column';
import { lineageIn, type Link } from '../columns/lineage';
import { namesOfScript } from '../columns/names';
import { columnsWrittenBy } from '../columns/writes';
import { stepsOf } from '../scripts/steps';
import { tableGraphOf, type ScriptTable } from '../scripts/table-graph';
import { liveKeyOf } from '../scripts/work-tables';
import { grouped } from '../../base/grouped';
import { query } from '../../base/query';
import type { Vertex } from './vertex';

export interface WrittenColumn extends ColumnName {
  /** What a statement keeps of the table's own rows is left out. */
  readonly links: readonly (Link & { readonly from: Vertex | undefined })[];
  readonly gaps: readonly string[];
}

export const writtenColumnsOf = query((table: ScriptTable): readonly WrittenColumn[] => {
  const writes = [...table.writers].flatMap((script) => {
    const { find } = tableGraphOf(script.workspace);
    const names = namesOfScript(script);
    return stepsOf(names.sql).flatMap(({ target, statement, reads }) => {
      if (!target || find(script, liveKeyOf(names.sql, target)) !== table) return [];
      const vertexNamed = (name: string): Vertex | undefined => {
        const read = [...reads, target].find(({ key }) => key === name || key.endsWith(`.${name}`));
        return find(script, read ? liveKeyOf(names.sql, read) : name);
      };
      return columnsWrittenBy(names, statement).map((column): WrittenColumn => {
        const { links, gaps } = lineageIn(names, column);
        const placed = links.map((link) => ({ ...link, from: vertexNamed(link.table.name) }));
        return { name: column.name, key: column.key, links: placed.filter(({ from }) => from !== table), gaps };
      });
    });
  });
  return [...grouped(writes, ({ key }) => key)].map(([key, group]) => ({
    name: group[0]?.name ?? key,
    key,
    links: group.flatMap(({ links }) => links),
    gaps: [...new Set(group.flatMap(({ gaps }) => gaps))],
  }));
});

import { once } from '../base/query';
import type { SourceFile } from '../base/source-file';
import type { Node, Project } from './handles';
import { targetFolderOf } from './layout';
import type { RelationColumn } from './workspace';

export const catalogPathOf = (project: Project): string => `${targetFolderOf(project)}/catalog.json`;

/** The node's columns in target/catalog.json, as of the last `dbt docs generate`. */
export function catalogColumnsOf(node: Node): readonly RelationColumn[] | undefined {
  const file = node.workspace.files.get(catalogPathOf(node.project));
  return file && columnsByIdIn(file).get(node.id);
}

const membersOf = (json: unknown): Map<string, unknown> =>
  new Map(typeof json === 'object' && json ? Object.entries(json) : []);

const columnsByIdIn = once((file: SourceFile): ReadonlyMap<string, readonly RelationColumn[]> => {
  const catalog = membersOf(parsedOrNothing(file.text));
  const byId = new Map<string, RelationColumn[]>();
  for (const [id, table] of [...membersOf(catalog.get('nodes')), ...membersOf(catalog.get('sources'))]) {
    const columns = [...membersOf(membersOf(table).get('columns'))]
      .map(([name, column]) => ({ name, facts: membersOf(column) }))
      .sort((a, b) => Number(a.facts.get('index')) - Number(b.facts.get('index')))
      .map(({ name, facts }) => {
        const type = facts.get('type');
        return { name, dataType: typeof type === 'string' ? type : undefined };
      });
    if (columns.length > 0) byId.set(id, columns);
  }
  return byId;
});

/** dbt may be halfway through writing it. */
function parsedOrNothing(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

// The impact, sorted under the edits that are to blame for it, so that each table is reported once.
import { editAt } from '../../analysis/changes/edit';
import { startOfEdit } from '../../analysis/changes/hunks';
import { causesOf } from '../../analysis/changes/impact/causes';
import { impactOf, type Affected } from '../../analysis/changes/impact/impact';
import { leftBehindOf, type LeftBehind } from '../../analysis/changes/impact/left-behind';
import { placeOfSettingEdit } from '../../analysis/changes/setting-change';
import { RELATION_KEYS } from '../../analysis/changes/stored-table';
import { isTable } from '../../analysis/lineage/table-graph';
import type { Vertex } from '../../analysis/lineage/vertex';
import { grouped } from '../../base/grouped';
import { query, queryBy } from '../../base/query';
import { locate, startKeyOf, type Location } from '../../base/source-file';
import { PROJECT_FILE } from '../../project/package-root';
import { resolvePath } from '../../project/paths';
import type { Workspace } from '../../project/workspace';
import { firstLineOf } from './harms';

export interface ImpactAt {
  readonly location: Location;
  /** Those that an ordinary run does not put right. */
  readonly affected: readonly Affected[];
  /** Those that loads had added to. */
  readonly left: readonly LeftBehind[];
}

/** A file that is gone can hold no finding, so its project's file does. */
function orProjectFile(workspace: Workspace, place: Location | undefined, vertex: Vertex): Location | undefined {
  if (place && workspace.files.get(place.file.path)) return firstLineOf(place);
  const file = isTable(vertex) ? undefined : workspace.files.get(resolvePath(vertex.project.root, PROJECT_FILE));
  return file && locate(file, { start: 0, end: 0 });
}

function causeOfLeaving(workspace: Workspace, { former, successor }: LeftBehind): Location | undefined {
  const keys = [...RELATION_KEYS, 'materialized', 'enabled'];
  const inConfig = successor && 'id' in successor ? placeOfSettingEdit(successor, keys) : undefined;
  const path = successor?.path ?? (isTable(former) ? undefined : former.path);
  const edit = path === undefined ? undefined : editAt(workspace, path);
  return inConfig ?? (edit && startOfEdit(edit));
}

const impactsByPath = query(
  (workspace: Workspace): ReadonlyMap<string, readonly ImpactAt[]> => {
    const places = new Map<string, { location: Location; affected: Affected[]; left: LeftBehind[] }>();
    const at = (location: Location | undefined) => {
      if (!location) return undefined;
      const place = places.get(startKeyOf(location)) ?? { location, affected: [], left: [] };
      places.set(startKeyOf(location), place);
      return place;
    };
    const lasting = impactOf(workspace).filter(({ action }) => action !== 'run');
    for (const each of lasting) at(orProjectFile(workspace, causesOf(each)[0], each.vertex))?.affected.push(each);
    // The loss of a history is the graver thing to say of the same edit.
    const endangered = new Set<unknown>(lasting.filter((each) => each.endangersHistory).map(({ vertex }) => vertex));
    for (const each of leftBehindOf(workspace)) {
      if (each.keptRows && !endangered.has(each.successor))
        at(orProjectFile(workspace, causeOfLeaving(workspace, each), each.former))?.left.push(each);
    }
    return grouped(places.values(), ({ location }) => location.file.path);
  },
  { retain: true },
);

const NO_IMPACTS: readonly ImpactAt[] = [];

/** Keeps an edit in one project from having every other project's file checked again. */
const impactsAtPath = queryBy(
  (workspace: Workspace, path: string) => impactsByPath(workspace).get(path) ?? NO_IMPACTS,
  {
    retain: true,
  },
);

export function impactsIn(workspace: Workspace, path: string): readonly ImpactAt[] {
  const mayHoldOne = editAt(workspace, path) !== undefined || path.endsWith(`/${PROJECT_FILE}`);
  return mayHoldOne ? impactsAtPath(workspace, path) : NO_IMPACTS;
}

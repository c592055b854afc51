// Whether anyone relies on a table while a script reloads it.
import { fills } from '../../semantic/effect';
import { writesReading } from '../../semantic/load';
import { adoptedNamesOf } from '../../semantic/scripts/adoptions';
import { changesWorkTable } from '../../semantic/scripts/lifetimes';
import { hasFixedName } from '../../semantic/table';
import type { Write } from '../../semantic/write';
import { insertsValues, isBulkLoad } from '../../semantic/writes/values';
import { conventionsOf } from '../conventions';
import { nodesAtTable } from '../lineage/relation-names';
import type { Reload } from './reloads';
import { isTable, tableGraphOf } from '../lineage/table-graph';

/** `unknown` is a table that may be no more than a step on the way, or may be built just once. */
export type Readers = 'none' | 'unknown' | 'likely';

const isFromFiles = ({ statement }: Write): boolean => statement?.kind === 'copy';

/** The script makes the table anew, and does not only put another in its place. */
const isCreatedAnew = ({ cleared }: Reload): boolean =>
  cleared.some(({ effect }) => effect === 'drop' || effect === 'create');

function isWorkTable({ cleared: [clearing], recreated, filledBy: [filling] }: Reload): boolean {
  if (adoptedNamesOf(clearing.load.workspace).has(clearing.target.name)) return true;
  return recreated?.effect === 'rename' ? filling.lifetime?.droppedAt !== undefined : changesWorkTable(filling);
}

/** The table is defined and given its first rows from files or values, or is reset to one row. */
function isSetUp(reload: Reload): boolean {
  const { filledBy, recreated } = reload;
  const [filling, more] = filledBy;
  if (!isCreatedAnew(reload)) return !more && insertsValues(filling) && !isBulkLoad(filling);
  const loadsFilesOnce = !filling.routine && recreated?.effect !== 'rename';
  return filledBy.every((write) => insertsValues(write) || (loadsFilesOnce && isFromFiles(write)));
}

/** The script goes on to load another table from it. */
function feedsLaterLoad(reload: Reload): boolean {
  const [{ load, target }] = reload.cleared;
  const [filling] = reload.filledBy;
  const last = writesReading(load, target).findLast(
    (write) => write.effect !== 'rename' && (fills(write) || isCreatedAnew(reload)),
  );
  return last !== undefined && last.index > filling.index;
}

/** Files land in it, and another script takes them further. */
function isLandingTable({ cleared: [{ load, target }], filledBy }: Reload): boolean {
  const table =
    filledBy.every(isFromFiles) && target.script && tableGraphOf(load.workspace).find(target.script, target.name);
  return Boolean(table && isTable(table) && table.children.size > 0);
}

export function readersOf(reload: Reload): Readers {
  if (isWorkTable(reload) || isSetUp(reload)) return 'none';
  const [{ load, lowered, target, name, routine }] = reload.cleared;
  const published = conventionsOf(lowered.sql).evidenceFor('published', name);
  const isSource = nodesAtTable(load.workspace, target.name).some(({ kind }) => kind === 'source');
  if (published === 'declared' || isSource) return 'likely';

  const isStaging = !hasFixedName(target.name) || feedsLaterLoad(reload) || isLandingTable(reload);
  // A table that is emptied and kept is there to be used between loads.
  if (!isCreatedAnew(reload)) return isStaging ? 'unknown' : 'likely';
  if (isStaging) return published ? 'unknown' : 'none';
  // A build script drops each table just so that it can be run again. A routine, or a rename into place, is a refresh.
  return routine || reload.recreated?.effect === 'rename' ? 'likely' : 'unknown';
}

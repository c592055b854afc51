// How the rows of a table change, as its owners declare it under `meta.refresh_lens` or in refresh-lens.yml.
import { isDeepStrictEqual } from 'node:util';
import { grouped } from '../base/grouped';
import { query, sameItems } from '../base/query';
import { configOf, isEnabled } from '../compile/config';
import { isList, isMapping, type Data } from '../compile/data';
import { isOnCycle, parentsOf } from '../compile/graph';
import { memberOf, textOf, textsOf } from '../plan/config-values';
import { declarationOf } from '../project/declaration';
import type { Node, Project } from '../project/handles';
import { referableNodesOf } from '../project/names';
import { hoursInDuration } from '../project/table-settings';
import { field, textOf as yamlText } from '../project/yaml/tree';
import { ancestorsFirst } from '../semantic/ancestors-first';
import { outputColumn } from '../semantic/column-query';
import { looseName } from '../semantic/declared-columns';
import { schemaOf } from '../semantic/schema';
import { hasSql } from '../semantic/sql';
import { testedKeysOf } from './keys/declared-keys';
import { lineageIn, type ColumnLink } from './lineage/links';
import { lookupConditionsOf } from './predicates/conditions';

/** What is absent is not declared either way. */
export interface Declared {
  /** `true` is any column but the key. Names are in lower case. */
  readonly updates?: boolean | readonly string[] | undefined;
  readonly deletes?: boolean | undefined;
  readonly duplicates?: boolean | undefined;
  /** How long after its own time a row may arrive. */
  readonly lateHours?: number | undefined;
}

export const DECLARATION_KEY = 'refresh_lens';

/** Of `40 hours` or `3 days`. A bare 0 and `false` mean that no row is late. */
export function hoursIn(late: Data | undefined): number | undefined {
  if (late === 0 || late === false) return 0;
  return hoursInDuration(textOf(late) ?? '');
}

export function declaredBy(settings: Data | undefined): Declared {
  const flag = (key: string): boolean | undefined => {
    const value = memberOf(settings, key);
    return typeof value === 'boolean' ? value : undefined;
  };
  const updates = memberOf(settings, 'updates');
  const columns = isList(updates) || typeof updates === 'string' ? textsOf(updates).map(looseName) : undefined;
  return {
    updates: columns?.length === 0 ? false : (columns ?? flag('updates')),
    deletes: flag('deletes'),
    duplicates: flag('duplicates'),
    lateHours: hoursIn(memberOf(settings, 'late')),
  };
}

function ownSettingsOf(node: Node): Data | undefined {
  const settings = memberOf(configOf(node).get('meta'), DECLARATION_KEY);
  return isMapping(settings) ? settings : undefined;
}

/** The node's own declaration or, for a model that has none, what follows from those of its parents. */
export const inheritedOf: (node: Node) => Declared = query(
  (node: Node): Declared => {
    const own = ownSettingsOf(node);
    if (own || node.kind !== 'model' || !hasSql(node) || isOnCycle(node)) return declaredBy(own);
    return ancestorsFirst(node, inheritedOf, () => {
      const parents = parentsOf(node).map(inheritedOf);
      const hours = parents.flatMap(({ lateHours }) => lateHours ?? []);
      const latest = Math.max(...hours);
      return {
        updates: updatedColumnsOf(node, parents),
        deletes: anyOf(parents.map(({ deletes }) => deletes)),
        // A model may fold a row that is delivered twice.
        duplicates: anyOf(parents.map(({ duplicates }) => duplicates)) === false ? false : undefined,
        lateHours: latest > 0 || (hours.length > 0 && hours.length === parents.length) ? latest : undefined,
      };
    });
  },
  { same: isDeepStrictEqual, retain: true },
);

function anyOf(flags: readonly (boolean | undefined)[]): boolean | undefined {
  if (flags.includes(true)) return true;
  return flags.length > 0 && flags.every((flag) => flag === false) ? false : undefined;
}

const updatesOf = ({ table }: ColumnLink): Declared['updates'] =>
  table.node && !table.isThis ? inheritedOf(table.node).updates : undefined;

function isNamedAsUpdated(link: ColumnLink): boolean {
  const updates = updatesOf(link);
  return typeof updates === 'object' && updates.includes(link.name.toLowerCase());
}

function mayBeUpdated(link: ColumnLink): boolean {
  const { table, name } = link;
  const isKey = table.node !== undefined && testedKeysOf(table.node).flat().map(looseName).includes(looseName(name));
  return updatesOf(link) === true ? !isKey : isNamedAsUpdated(link);
}

/** A column that is looked up by a value that changes, changes with it. */
function updatedColumnsOf(node: Node, parents: readonly Declared[]): Declared['updates'] {
  if (!parents.some(({ updates }) => updates)) return anyOf(parents.map(({ updates }) => updates && true));
  const isUpdated = (key: string): boolean => {
    const output = outputColumn(node, key);
    if (!output) return false;
    const lookups = lookupConditionsOf(output.lowered.query, output.column).flatMap((each) => lineageIn(each).links);
    return lineageIn(output.column).links.some(mayBeUpdated) || lookups.some(isNamedAsUpdated);
  };
  const { columns, gap } = schemaOf(node);
  if (gap && parents.length === 1) return parents[0]?.updates;
  const updated = columns.filter(({ key }) => isUpdated(key)).map(({ name }) => name.toLowerCase());
  return updated.length > 0 ? updated : undefined;
}

/** A snapshot of a table says that its rows change, unless the table itself says otherwise. */
export const declaredOf = query(
  (node: Node): Declared => {
    const declared = inheritedOf(node);
    if (declared.updates !== undefined) return declared;
    const updates = snapshottedColumnsOf(node);
    return updates ? { ...declared, updates } : declared;
  },
  { same: isDeepStrictEqual, retain: true },
);

const snapshotsOf = query(
  (project: Project) => referableNodesOf(project).filter((node) => node.kind === 'snapshot' && isEnabled(node)),
  { same: sameItems },
);

/** Those that read one table alone. Unlike a node's children, they are known without parsing every model. */
const snapshotsByParentOf = query((project: Project) =>
  grouped(
    snapshotsOf(project).filter((snapshot) => parentsOf(snapshot).length === 1),
    (snapshot) => parentsOf(snapshot)[0],
  ),
);

function snapshottedColumnsOf(node: Node): Declared['updates'] {
  const snapshot = snapshotsByParentOf(node.project).get(node)?.[0];
  const checked = snapshot && configOf(snapshot).get('check_cols');
  return snapshot && (isList(checked) ? textsOf(checked).map(looseName) : true);
}

/** What is said of the table itself, and not of what it is built of. */
export interface Stated extends Declared {
  /** Only a snapshot of it says that it is updated. */
  readonly isBySnapshot?: boolean;
}

export const statedOf = query(
  (node: Node): Stated => {
    const own = declaredBy(ownSettingsOf(node));
    const updates = inheritedOf(node).updates === undefined ? snapshottedColumnsOf(node) : undefined;
    return updates ? { ...own, updates, isBySnapshot: true } : own;
  },
  { same: isDeepStrictEqual, retain: true },
);

/** A quick test that spares following columns: false where no change is stated of it, or of anything that it is built of. */
export const mayChange: (node: Node) => boolean = query(
  (node: Node): boolean => {
    const { updates, deletes, lateHours } = statedOf(node);
    if (updates || deletes || lateHours) return true;
    if (node.kind !== 'model' || isOnCycle(node)) return false;
    return ancestorsFirst(node, mayChange, () => parentsOf(node).some(mayChange));
  },
  { retain: true },
);

/** The column in which a source notes when each row was loaded. In lower case. */
export function loadedAtColumnOf(node: Node): string | undefined {
  const { properties, source } = declarationOf(node);
  const written =
    textOf(configOf(node).get('loaded_at_field')) ??
    yamlText(field(properties, 'loaded_at_field') ?? field(source, 'loaded_at_field'));
  return written && looseName(written.replace(/::\w+$/, ''));
}

/** The column that holds the time of each row's own event. In lower case. */
export function eventTimeColumnOf(node: Node): string | undefined {
  const written = textOf(configOf(node).get('event_time'));
  return written && looseName(written);
}

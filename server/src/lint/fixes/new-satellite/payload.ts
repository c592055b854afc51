// The edits that divide a satellite's attributes between it and its copy.
import { conventionsOf } from '../../../analysis/conventions';
import { attributesOf } from '../../../analysis/hashes/attributes';
import { argumentsFor } from '../../../analysis/hashes/packages/tables';
import type { VaultTable } from '../../../analysis/hashes/vault-table';
import { locationOf, packageCallOf } from '../../../analysis/hashes/writes';
import { distinctBy } from '../../../base/distinct';
import { encloses, textAt, type Location } from '../../../base/source-file';
import { textOf } from '../../../project/yaml/tree';
import type { Project } from '../../../semantic/relation';
import type { Sql } from '../../../semantic/sql';
import type { Write } from '../../../semantic/write';
import { namesLike, removals, replaced, withQuotes, writtenAsNames, writtenOut, type FileEdit } from './lists';
import { qualifierOf } from './split';

/** The name is in lower case. */
type Entry = Location & { readonly name: string };

/** Its items, or only those that are attributes where a template makes them from a list of names. */
function entriesOf(sql: Sql, { items, columns }: Project, attributes: ReadonlySet<string>): Entry[] {
  const computed = columns.list.filter((column) => column.kind === 'computed');
  const own = computed.filter(({ name }) => attributes.has(name.toLowerCase()));
  if (own.length === 0) return [];
  const sites = writtenOut(sql, items);
  const names = sites ? items.map((item) => computed.find(({ expr }) => encloses(item, expr))) : own;
  const places =
    sites ??
    writtenAsNames(
      sql,
      own.map(({ expr }) => expr),
    ) ??
    [];
  return places.map((place, index) => ({ ...place, name: names[index]?.name.toLowerCase() ?? '' }));
}

/** Each list in the satellite's file that names some of the attributes, once. */
function listsIn(write: Write, attributes: ReadonlySet<string>): Entry[][] {
  const call = packageCallOf(write);
  if (call) {
    const payload = argumentsFor(call, 'payload');
    return [payload.map((each) => ({ ...withQuotes(each), name: textOf(each)?.toLowerCase() ?? '' }))];
  }
  const { sql, projects } = write.lowered;
  const lists = projects.map((project) => entriesOf(sql, project, attributes));
  return distinctBy(
    lists.filter(([first]) => first?.file === locationOf(write).file),
    ([first]) => first?.start,
  );
}

interface PayloadEdits {
  /** They take the added attributes out of the satellite. */
  readonly original: FileEdit[];
  /** They leave only the added attributes in a copy of it. */
  readonly copy: FileEdit[];
}

export function dividePayload(table: VaultTable, added: readonly string[]): PayloadEdits {
  const { write, payload } = table;
  const moved = new Set(added.map((name) => name.toLowerCase()));
  const staying = packageCallOf(write) ? payload : attributesOf(table, conventionsOf(write.lowered.sql));
  const attributes = new Set([...staying.map(({ value }) => value.name.toLowerCase()), ...moved]);
  const lists = listsIn(write, attributes);
  const deleted = (list: readonly Entry[], goes: (entry: Entry) => boolean): FileEdit[] =>
    list.every(goes) ? [] : removals(list, goes).map((each) => replaced(each, ''));
  return {
    original: lists.flatMap((list) => deleted(list, ({ name }) => moved.has(name))),
    copy: lists.flatMap((list) => {
      const missing = added.filter((name) => !list.some((entry) => entry.name === name.toLowerCase()));
      const isOld = ({ name }: Entry): boolean => attributes.has(name) && !moved.has(name);
      const heir = missing.length > 0 ? list.find(isOld) : undefined;
      const others = deleted(list, (entry) => entry !== heir && isOld(entry));
      if (!heir) return others;
      return [
        replaced(
          heir,
          namesLike(
            heir,
            missing.map((name) => qualifierOf(textAt(heir)) + name),
          ),
        ),
        ...others,
      ];
    }),
  };
}

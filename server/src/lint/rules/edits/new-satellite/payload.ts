// The edits that divide a satellite's attributes between it and its copy.
import { escapes, isVolatile } from '../../../../analysis/vault/coverage';
import { namesMetadata } from '../../../../analysis/vault/naming';
import { argumentsFor } from '../../../../analysis/vault/packages/tables';
import type { VaultTable } from '../../../../analysis/vault/table';
import { textAt, type Location } from '../../../../base/source-file';
import { textOf } from '../../../../project/yaml/tree';
import type { SelectItem } from '../../../../sql/tree';
import { namesLike, removals, replaced, withQuotes, writtenAsNames, writtenOut, type FileEdit } from './lists';
import { qualifierOf } from './split';

/** The name is in lower case. */
type Entry = Location & { readonly name: string };

const nameOf = ({ alias, expression }: SelectItem): string =>
  (alias ?? (expression.kind === 'column' ? expression.parts.at(-1) : undefined))?.name.toLowerCase() ?? '';

/** Each list in the satellite's file that names some of the attributes, once. */
function listsIn({ call, reading: { names }, location }: VaultTable, attributes: ReadonlySet<string>): Entry[][] {
  if (call) {
    const payload = argumentsFor(call, 'payload');
    return [payload.map((each) => ({ ...withQuotes(each), name: textOf(each)?.toLowerCase() ?? '' }))];
  }
  const lists = [...names.scopes.all.keys()].flatMap((select) => {
    const all = select.kind === 'select' ? select.items : [];
    const own = all.filter((item) => attributes.has(nameOf(item)));
    const sites = writtenOut(names.sql, all);
    const [items, places] = sites ? [all, sites] : [own, writtenAsNames(names.sql, own) ?? []];
    const entries = items.flatMap((item, index) => (places[index] ? [{ ...places[index], name: nameOf(item) }] : []));
    return own.length > 0 && entries[0]?.file === location.file ? [[entries[0].start, entries] as const] : [];
  });
  return [...new Map(lists).values()];
}

interface PayloadEdits {
  /** They take the added attributes out of the satellite. */
  readonly original: FileEdit[];
  /** They leave only the added attributes in a copy of it. */
  readonly copy: FileEdit[];
}

export function dividePayload(table: VaultTable, added: readonly string[]): PayloadEdits {
  const isAttribute = escapes(table.keys);
  const moved = new Set(added.map((name) => name.toLowerCase()));
  const staying = table.payload
    .filter(
      (column) =>
        table.call !== undefined || (!namesMetadata(column.of.name) && isAttribute(column) && !isVolatile(column)),
    )
    .map(({ of }) => of.name.toLowerCase());
  const attributes = new Set([...staying, ...moved]);
  const lists = listsIn(table, attributes);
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

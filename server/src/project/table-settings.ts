// The form of a declaration of how a table's rows change: under `tables` in refresh-lens.yml, or in a node's `meta`.
import type { Location } from '../base/source-file';
import { Unknown } from '../base/unknown';
import { notOneOf } from './spelling';
import { entriesOf, scalarOf, textOf, type Yaml } from './yaml/tree';

const HOURS_IN: Readonly<Record<string, number>> = { minute: 1 / 60, hour: 1, day: 24, week: 168 };

/** Of `40 hours` or `3 days`. */
export function hoursInDuration(text: string): number | undefined {
  const [, count, unit = ''] = /^\s*(\d+(?:\.\d+)?)\s*(minute|hour|day|week)s?\s*$/i.exec(text) ?? [];
  return count === undefined ? undefined : Number(count) * (HOURS_IN[unit.toLowerCase()] ?? 1);
}

const isFlag = (value: Yaml): boolean => typeof scalarOf(value) === 'boolean';

const isName = (value: Yaml): boolean => typeof scalarOf(value) === 'string';

const isNames = (value: Yaml): boolean => (value.kind === 'list' ? value.items.every(isName) : isName(value));

const isLateness = (value: Yaml): boolean =>
  scalarOf(value) === 0 || scalarOf(value) === false || hoursInDuration(textOf(value) ?? '') !== undefined;

interface TableSetting {
  readonly accepts: (value: Yaml) => boolean;
  /** Completes "Write NAME as". */
  readonly form: string;
}

const TABLE_SETTINGS = new Map<string, TableSetting>([
  ['updates', { accepts: (value) => isFlag(value) || isNames(value), form: 'true, false, or the columns that change' }],
  ['deletes', { accepts: isFlag, form: 'true or false' }],
  ['duplicates', { accepts: isFlag, form: 'true or false' }],
  ['late', { accepts: isLateness, form: "false, or a length of time such as '40 hours'" }],
  ['key', { accepts: isNames, form: 'a column, or a list of columns' }],
]);

interface Fault {
  readonly message: string;
  readonly location: Location;
  /** The key that is not known, and those that are. */
  readonly misspelt?: { readonly written: string; readonly valid: readonly string[] };
}

const isMappingOrEmpty = (yaml: Yaml): boolean => yaml.kind === 'map' || scalarOf(yaml) === null;

const isUnknown = (yaml: Yaml): boolean => scalarOf(yaml) instanceof Unknown;

function faultsOfTable(settings: Yaml, names: readonly string[]): Fault[] {
  if (!isMappingOrEmpty(settings) && !isUnknown(settings))
    return [{ location: settings, message: `Describe a table by a mapping, with the keys ${names.join(', ')}.` }];
  return [...entriesOf(settings)].flatMap(([name, { key, value }]) => {
    const setting = names.includes(name) && TABLE_SETTINGS.get(name);
    if (!setting)
      return {
        location: key,
        message: notOneOf(name, 'a declaration', names),
        misspelt: { written: name, valid: names },
      };
    return setting.accepts(value) || isUnknown(value)
      ? []
      : { location: value, message: `Write ${name} as ${setting.form}.` };
  });
}

/** A node has no `key`, since its tests say that. */
export const faultsOfDeclaration = (settings: Yaml): Fault[] =>
  faultsOfTable(
    settings,
    [...TABLE_SETTINGS.keys()].filter((name) => name !== 'key'),
  );

export function faultsOfTables(tables: Yaml | undefined): Fault[] {
  if (tables && !isMappingOrEmpty(tables))
    return [
      { location: tables, message: 'Write tables as a mapping from the name of a table to how its rows change.' },
    ];
  return [...entriesOf(tables).values()].flatMap(({ value }) => faultsOfTable(value, [...TABLE_SETTINGS.keys()]));
}

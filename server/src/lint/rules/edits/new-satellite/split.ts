// Splits a hashdiff in two where it is made: the old inputs keep its name, and the added ones get a new one.
import { resultOf } from '../../../../analysis/columns/results';
import type { Column, Selected } from '../../../../analysis/columns/column';
import { isOn, listed } from '../../../../analysis/vault/packages/stand-in';
import type { Reading } from '../../../../analysis/vault/reading';
import type { Input, Recipe } from '../../../../analysis/vault/recipe';
import type { Value } from '../../../../analysis/vault/values';
import { applyEdits } from '../../../../base/edit';
import { encloses, textAt, type Location, type Span } from '../../../../base/source-file';
import { entriesOf, field, type YamlEntry } from '../../../../project/yaml/tree';
import type { Expression } from '../../../../sql/tree';
import { findAll } from '../../../../sql/walk';
import {
  insertedAfter,
  insertedBefore,
  namesLike,
  removals,
  replaced,
  separatorAt,
  withQuotes,
  writtenAsNames,
  writtenOut,
  type FileEdit,
} from './lists';

export interface Split {
  readonly definition: Value<Selected>;
  readonly recipe: Recipe;
  readonly added: readonly Input[];
  /** Of the second hashdiff. */
  readonly name: string;
}

export const renamed = (text: string, from: string, to: string): string =>
  text.replace(/[\p{L}\p{N}_$]+/gu, (word) => (word.toLowerCase() === from.toLowerCase() ? to : word));

const expressionsOf = (inputs: readonly Input[]): Expression[] =>
  inputs.flatMap(({ value: { of } }) => ('key' in of ? [] : [of]));

/** Each place, with whether the input that it stands for is new. */
const marked = <Place extends Span>({ recipe, added }: Split, places: readonly Place[]) =>
  places.map((place, index) => ({ ...place, isAdded: added.some((input) => input === recipe.inputs[index]) }));

/** The edits that leave the hash with only its old inputs, or only its new ones. */
export function narrowed(split: Split, keep: 'old' | 'new'): FileEdit[] | undefined {
  const { sql } = split.definition.reading.names;
  const inputs = expressionsOf(split.recipe.inputs);
  const places = writtenOut(sql, inputs) ?? writtenAsNames(sql, inputs);
  return (
    places &&
    removals(marked(split, places), ({ isAdded }) => isAdded === (keep === 'old')).map((each) => replaced(each, ''))
  );
}

const cut = (text: string, within: Span, spans: readonly Span[]): string =>
  applyEdits(
    text.slice(within.start, within.end),
    spans.map(({ start, end }) => ({ start: start - within.start, end: end - within.start, text: '' })),
  );

/** A copy of the select item. Where its list of names is elsewhere, as in a var, the copy is of the compiled SQL. */
function secondItem(split: Split, item: Span, site: Location): string {
  const edits = narrowed(split, 'new') ?? [];
  if (edits.every((edit) => edit.file === site.file && encloses(site, edit))) return cut(site.file.text, site, edits);
  const inputs = marked(split, expressionsOf(split.recipe.inputs));
  return cut(
    split.definition.reading.names.sql.sql,
    item,
    removals(inputs, ({ isAdded }) => !isAdded),
  );
}

/** Those of the added columns that a select does not give yet. */
function lacking({ reading: { names }, of: { scope } }: Value<Selected>, added: readonly Input[]): Input[] {
  const result = scope?.owner.kind === 'select' ? resultOf(names, scope.owner) : undefined;
  return added.filter(({ name }) => result && !names.find(result, { name, key: names.keyOf({ name, quoted: false }) }));
}

const compiledText = ({ names }: Reading, { start, end }: Span): string => names.sql.sql.slice(start, end);

function splitInSql(split: Split): FileEdit[] | undefined {
  const { definition, added, name } = split;
  const { reading, of } = definition;
  const restoring = narrowed(split, 'old');
  const { item } = of;
  if (!restoring || !item || !expressionsOf(added).every((input) => encloses(item, input))) return undefined;
  const { site } = reading.names.sql.map.originOf(item);
  const attributes = expressionsOf(lacking(definition, added)).flatMap((input) => findAll(input, 'column').slice(0, 1));
  const items = [
    renamed(secondItem(split, item, site), of.name, name),
    ...attributes.map((each) => compiledText(reading, each)),
  ];
  return [...restoring, insertedAfter(site, items.map((each) => separatorAt(site) + each).join(''))];
}

/** In block style beside a key that starts its line of YAML, and otherwise in a style that is Jinja and YAML alike. */
function entryBefore({ key }: YamlEntry, name: string, columns: readonly string[]): FileEdit {
  const place = withQuotes(key);
  const before = place.file.text.slice(0, place.start);
  const list = `[${columns.map((column) => `'${column}'`).join(', ')}]`;
  const separator = separatorAt(place);
  if (/[{,]$/.test(before.trimEnd()))
    return insertedBefore(place, `'${name}': {'is_hashdiff': true, 'columns': ${list}}${separator}`);
  const line = separator.slice(1);
  return insertedBefore(place, `${name}:${line}  is_hashdiff: true${line}  columns: ${list}${line}`);
}

function splitInPackage(split: Split, entry: YamlEntry): FileEdit[] | undefined {
  const names = split.added.map(({ name }) => name);
  const second = entryBefore(entry, split.name, names);
  if (!isOn(field(entry.value, 'exclude_columns'))) {
    const restoring = narrowed(split, 'old');
    return restoring && [second, ...restoring];
  }
  const [excluded] = listed(field(entry.value, 'columns')).map(withQuotes);
  return excluded && [second, insertedBefore(excluded, namesLike(excluded, names) + separatorAt(excluded))];
}

export function splitHashdiff(split: Split): FileEdit[] | undefined {
  const { reading, of } = split.definition;
  const entry = reading.names.sql.calls
    .map(({ named }) => entriesOf(named.get('hashed_columns') ?? named.get('columns')).get(of.name))
    .find((each) => each !== undefined);
  return entry ? splitInPackage(split, entry) : splitInSql(split);
}

/** Has a select that passes the hashdiff on by name pass on the second one, and the attributes. */
export function carry({ added, name }: Split, step: Value<Column>): FileEdit[] {
  const { reading, of } = step;
  if (of.kind !== 'selected' || !of.item || of.expression.kind !== 'column') return [];
  const { site } = reading.names.sql.map.originOf(of.item);
  const qualifier = qualifierOf(textAt(site));
  const names = [name, ...lacking({ reading, of }, added).map((input) => input.name)];
  return [insertedAfter(site, names.map((each) => separatorAt(site) + qualifier + each).join(''))];
}

export const qualifierOf = (item: string): string => /^\w+\./.exec(item)?.[0] ?? '';

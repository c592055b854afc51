// Splits a hashdiff in two where it is made: the old inputs keep its name, and the added ones get a new one.
import { isOn, listed } from '../../../analysis/hashes/packages/stand-in';
import type { HashInput, Recipe } from '../../../analysis/hashes/recipe';
import type { Traced } from '../../../analysis/hashes/traced';
import { applyEdits } from '../../../base/edit';
import { encloses, textAt, type Location, type Span } from '../../../base/source-file';
import { entriesOf, field, type YamlEntry } from '../../../project/yaml/tree';
import { bareColumnName, type Column, type Computed } from '../../../semantic/column';
import type { Expr } from '../../../semantic/expr';
import { isColumn } from '../../../semantic/follow';
import { projectOf, selectItemOf } from '../../../semantic/select-items';
import { findIn } from '../../../semantic/walk';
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
  readonly definition: Traced<Computed>;
  readonly recipe: Recipe;
  readonly added: readonly HashInput[];
  /** Of the second hashdiff. */
  readonly name: string;
}

export const renamed = (text: string, from: string, to: string): string =>
  text.replace(/[\p{L}\p{N}_$]+/gu, (word) => (word.toLowerCase() === from.toLowerCase() ? to : word));

const expressionsOf = (inputs: readonly HashInput[]): Expr[] =>
  inputs.flatMap(({ value }) => (isColumn(value) ? [] : value));

/** Each place, with whether the input that it stands for is new. */
const marked = <Place extends Span>({ recipe, added }: Split, places: readonly Place[]) =>
  places.map((place, index) => ({
    ...place,
    isAdded: added.some(({ value }) => value === recipe.inputs[index]?.value),
  }));

/** The edits that leave the hash with only its old inputs, or only its new ones. */
export function narrowed(split: Split, keep: 'old' | 'new'): FileEdit[] | undefined {
  const { sql } = split.definition.lowered;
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
    split.definition.lowered.sql.sql,
    item,
    removals(inputs, ({ isAdded }) => !isAdded),
  );
}

/** Those of the added columns that a select does not give yet. */
function lacking({ lowered, value }: Traced<Column>, added: readonly HashInput[]): HashInput[] {
  const columns = projectOf(lowered, value)?.columns;
  return added.filter(({ name }) => columns && !columns.find(bareColumnName(name, lowered.sql.dialect)));
}

function splitInSql(split: Split): FileEdit[] | undefined {
  const { definition, added, name } = split;
  const { sql } = definition.lowered;
  const restoring = narrowed(split, 'old');
  const item = selectItemOf(definition.lowered, definition.value);
  if (!restoring || !item || !expressionsOf(added).every((input) => encloses(item, input))) return undefined;
  const { site } = sql.map.originOf(item);
  const attributes = expressionsOf(lacking(definition, added)).flatMap((input) => findIn(input, 'column').slice(0, 1));
  const items = [
    renamed(secondItem(split, item, site), definition.value.name, name),
    ...attributes.map(({ start, end }) => sql.sql.slice(start, end)),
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
  const { lowered, value } = split.definition;
  const entry = lowered.sql.calls
    .map(({ named }) => entriesOf(named.get('hashed_columns') ?? named.get('columns')).get(value.name))
    .find((each) => each !== undefined);
  return entry ? splitInPackage(split, entry) : splitInSql(split);
}

/** Has a select that passes the hashdiff on by name pass on the second one, and the attributes. */
export function carry({ added, name }: Split, step: Traced<Column>): FileEdit[] {
  const { lowered, value } = step;
  const item = value.kind === 'computed' && value.expr.kind === 'column' && selectItemOf(lowered, value);
  if (!item) return [];
  const { site } = lowered.sql.map.originOf(item);
  const qualifier = qualifierOf(textAt(site));
  const names = [name, ...lacking(step, added).map((input) => input.name)];
  return [insertedAfter(site, names.map((each) => separatorAt(site) + qualifier + each).join(''))];
}

export const qualifierOf = (item: string): string => /^\w+\./.exec(item)?.[0] ?? '';

// The macros `stage` and `hash_columns`.
import type { Str } from '../../../jinja/values/text';
import { entriesOf, field, itemsOf, type Yaml } from '../../../project/yaml/tree';
import type { Hasher } from './hashes';
import {
  columnsBeside,
  commaList,
  expression,
  isOn,
  listed,
  sql,
  written,
  type Invocation,
  type Parent,
  type StandIn,
} from './stand-in';

const eachEntry = (yaml: Yaml | undefined, define: (value: Yaml) => Str): Str[] =>
  [...entriesOf(yaml).values()].map(({ key, value }) => sql`${define(value)} as ${written(key)}`);

function derivation(value: Yaml): Str {
  const parts = listed(field(value, 'source_column') ?? field(value, 'value') ?? value).map((part) =>
    isOn(field(value, 'escape')) ? sql`"${written(part)}"` : expression(part),
  );
  return parts.length === 1 ? commaList(parts) : sql`concat_ws('||', ${commaList(parts)})`;
}

function hashedColumns(invocation: Invocation, hasher: Hasher, hashes: Yaml | undefined, source?: Parent): Str[] {
  return eachEntry(hashes, (value) => {
    const named = listed(value.kind === 'map' ? field(value, 'columns') : value);
    const columns = isOn(field(value, 'exclude_columns')) ? columnsBeside(source, named) : named.map(expression);
    return hasher(invocation, columns, isOn(field(value, 'is_hashdiff')), value);
  });
}

/** AutomateDV's `null_columns`. */
function filledKeys({ argument, variable }: Invocation): Str[] {
  return [...entriesOf(argument('null_columns'))].flatMap(([group, { value }]) => {
    const kind = group.toLowerCase();
    const filler = written(variable(`null_key_${kind}`), kind === 'required' ? '-1' : '-2');
    return listed(value).map((column) => sql`coalesce(${written(column)}, '${filler}') as ${written(column)}`);
  });
}

/** datavault4dbt's `prejoined_columns`: a list of joins, or a join for each column. */
function prejoined({ argument, parents }: Invocation): Str[] {
  const joins = argument('prejoined_columns');
  const lookUp = (join: Yaml, column: Yaml | undefined): Str => {
    const [parent] = parents('prejoined_columns', { ...join, kind: 'list', items: [join] });
    return sql`(select ${written(column)} from ${parent?.relation ?? ''})`;
  };
  const inList = itemsOf(joins).flatMap((join) =>
    listed(field(join, 'extract_columns')).map(
      (column, index) => sql`${lookUp(join, column)} as ${written(listed(field(join, 'aliases'))[index] ?? column)}`,
    ),
  );
  return [...inList, ...eachEntry(joins, (join) => lookUp(join, field(join, 'bk')))];
}

/** datavault4dbt's `ldts` and `rsrc`. */
const loadColumns = ({ argument, variable }: Invocation): Str[] =>
  ['ldts', 'rsrc'].flatMap((name) =>
    listed(argument(name)).map(
      (value) => sql`${expression(value)} as ${written(variable(`datavault4dbt.${name}_alias`), name)}`,
    ),
  );

export const stageMacro =
  (hasher: Hasher): StandIn =>
  (invocation) => {
    const { argument, parents } = invocation;
    const [source] = parents('source_model', argument('source_model'));
    const layers = [
      [...loadColumns(invocation), ...prejoined(invocation), ...eachEntry(argument('missing_columns'), () => 'null')],
      eachEntry(argument('derived_columns'), derivation),
      filledKeys(invocation),
      hashedColumns(invocation, hasher, argument('hashed_columns'), source),
    ];
    // A layer's own columns come before the star, so that they hide those of the same name.
    return layers.reduce<Str>(
      (inner, columns) => (columns.length > 0 ? sql`select ${commaList(columns)}, * from (${inner}) layer` : inner),
      sql`select * from ${source?.relation ?? ''}`,
    );
  };

export const hashColumnsMacro =
  (hasher: Hasher): StandIn =>
  (invocation) =>
    commaList(hashedColumns(invocation, hasher, invocation.argument('columns') ?? invocation.call.positional[0]));

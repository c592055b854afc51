// The macros that load hubs, links and satellites.
import type { PackageCall } from '../../../compile/context/context';
import { join, type Str } from '../../../jinja/values/text';
import { entriesOf, field, textOf, type Yaml } from '../../../project/yaml/tree';
import { columnsBeside, commaList, isOn, listed, sql, written, type Invocation, type StandIn } from './stand-in';

export type TableKind = 'hub' | 'link' | 'satellite';

const KINDS = new Map<string, TableKind>([
  ['hub', 'hub'],
  ...['link', 't_link', 'nh_link'].map((macro) => [macro, 'link'] as const),
  ...['sat', 'ma_sat', 'eff_sat', 'sat_v0', 'ma_sat_v0', 'eff_sat_v0', 'ref_sat_v0', 'nh_sat', 'rec_track_sat'].map(
    (macro) => [macro, 'satellite'] as const,
  ),
]);

export const TABLE_MACROS = [...KINDS.keys()];

/** The parameters of both packages, by what they name. */
const PARAMETERS = {
  keys: ['src_pk', 'hashkey', 'link_hashkey', 'parent_hashkey', 'tracked_hashkey', 'parent_ref_keys'],
  references: ['src_fk', 'foreign_hashkeys', 'src_dfk', 'src_sfk'],
  hashdiff: ['src_hashdiff'],
  payload: ['src_payload', 'payload'],
  others: ['src_nk', 'business_keys', 'src_cdk', 'src_ma_key', 'src_eff', 'src_ldts', 'src_source', 'src_rsrc'],
} as const;

type Part = keyof typeof PARAMETERS;

/** What datavault4dbt lets each source model call its columns. */
const OVERRIDES: Partial<Record<Part, readonly string[]>> = {
  keys: ['hk_column', 'link_hk'],
  references: ['fk_columns'],
};

/** Each is a name, or `{source_column, alias}`, or for a payload `{exclude_columns, columns}`. */
export const argumentsFor = ({ named }: PackageCall, part: Part): Yaml[] =>
  PARAMETERS[part].flatMap((parameter) => listed(named.get(parameter)));

/** As the table has them. */
export const namesFor = (call: PackageCall, part: Part): string[] =>
  argumentsFor(call, part).flatMap((each) => textOf(field(each, 'alias') ?? each) ?? []);

export const tableKindOf = ({ package: pkg, macro }: PackageCall): TableKind | undefined =>
  pkg === 'dbt_utils' ? undefined : KINDS.get(macro);

/** Each source model, with its own settings. */
function sourcesOf({ argument }: Invocation): { name: Yaml; settings: Yaml | undefined }[] {
  return listed(argument('source_model') ?? argument('source_models')).flatMap((source) =>
    source.kind === 'map' && !source.entries.has('name')
      ? [...entriesOf(source).values()].map(({ key, value }) => ({ name: key, settings: value }))
      : [{ name: field(source, 'name') ?? source, settings: source }],
  );
}

export const tableMacro: StandIn = (invocation) => {
  const { call, parents } = invocation;
  const parts = Object.keys(PARAMETERS) as Part[];
  const selects = sourcesOf(invocation).map(({ name, settings }) => {
    const [parent] = parents('source_model', name);
    const columns = parts.flatMap((part) => {
      const overrides = (OVERRIDES[part] ?? []).flatMap((key) => listed(field(settings, key)));
      return argumentsFor(call, part).flatMap((column, index): Str[] => {
        if (isOn(field(column, 'exclude_columns'))) {
          const named = [...listed(field(column, 'columns')), ...parts.flatMap((each) => argumentsFor(call, each))];
          return columnsBeside(parent, named);
        }
        const read = overrides[index] ?? field(column, 'source_column');
        return [read ? sql`${written(read)} as ${written(field(column, 'alias') ?? column)}` : written(column)];
      });
    });
    return sql`select ${commaList(columns)} from ${parent?.relation ?? ''}`;
  });
  return join(selects, ' union all ');
};

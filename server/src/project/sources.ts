import type { Unknown } from '../base/unknown';
import type { Node } from './handles';
import { propertiesOf } from './properties';
import { field, nameIn, scalarOf } from './yaml/tree';

interface SourceTable {
  /** Undefined means the target's database. */
  readonly database: string | Unknown | undefined;
  readonly schema: string | Unknown;
  readonly identifier: string | Unknown;
  /** Only what the source or the table sets. */
  readonly quoting: { readonly database?: boolean; readonly schema?: boolean; readonly identifier?: boolean };
}

export function sourceTableOf(node: Node): SourceTable {
  const { entry: table, outer: source } = propertiesOf(node) ?? {};
  const quoting: Partial<Record<keyof SourceTable['quoting'], boolean>> = {};
  for (const part of ['database', 'schema', 'identifier'] as const) {
    const flag = scalarOf(field(field(table, 'quoting'), part)) ?? scalarOf(field(field(source, 'quoting'), part));
    if (typeof flag === 'boolean') quoting[part] = flag;
  }
  return {
    // BigQuery's users may write its own words for the two.
    database: nameIn(field(source, 'database') ?? field(source, 'project')),
    schema: nameIn(field(source, 'schema') ?? field(source, 'dataset')) ?? node.sourceName ?? '',
    identifier: nameIn(field(table, 'identifier')) ?? node.name,
    quoting,
  };
}

import { query } from '../base/query';
import { NO_MARKS, type Piece } from '../base/source-map';
import { Unknown } from '../base/unknown';
import { renderCall } from '../jinja/render';
import { Dict } from '../jinja/values/collections';
import { asString } from '../jinja/values/convert';
import { str } from '../jinja/values/print';
import { bare, concat, isStr, sliceText, textOfPieces, unknownOfPiece, type Str } from '../jinja/values/text';
import type { Value } from '../jinja/values/value';
import type { Node, Package } from '../project/handles';
import { definitionOf } from '../project/nodes';
import { profileOf } from '../project/profile';
import { sourceTableOf } from '../project/sources';
import { isEphemeral } from './config';
import { DbtEnvironment } from './context/environment';
import { nodeDict } from './context/node-dict';
import {
  blankRelationOf,
  EVERY_PART,
  overridden,
  PARTS,
  provisionalRelationOf,
  type Part,
  type RelationValue,
} from './context/relation-value';
import { dataOf, sameData, unlocated } from './data';
import { findMacro, macroNamed } from './macro-lookup';
import { parsed } from './parsed';

/** Where a node lies in the warehouse. */
export interface Relation {
  /** Undefined on an adapter that has no databases. */
  readonly database: string | Unknown | undefined;
  readonly schema: string | Unknown | undefined;
  readonly identifier: string | Unknown;
  /** As `ref` and `source` print it: quoted, with a placeholder for an unknown part, or an ephemeral model's CTE. */
  readonly text: string;
}

/** dbt calls the macros that name relations outside any node. */
class NamingPass extends DbtEnvironment {
  readonly runtime = undefined;
  relation = (): Value => null;
  model = (): Value => new Dict();
  refer = (): Value => null;
  configure = (): void => undefined;
}

function placeholderOrPlain(piece: Piece): Piece {
  const unknown = unknownOfPiece(piece);
  const marks = unknown ? [{ kind: 'unknown', unknown: unlocated(unknown) } as const] : NO_MARKS;
  return { text: piece.text, location: undefined, verbatim: false, call: undefined, marks };
}

/** A name outlives the edits that leave it the same, so it keeps no location. */
function namePart(value: Value): Value {
  if (value === null || value instanceof Unknown) return value && unlocated(value);
  const text = str(value);
  const name = bare(text).trim();
  if (typeof text === 'string' || !text.unknown) return name;
  const start = text.value.indexOf(name);
  return sliceText(textOfPieces(text.pieces.map(placeholderOrPlain)), start, start + name.length);
}

const NAMED_BY = { database: 'database', schema: 'schema', identifier: 'alias' } as const;

function generatedRelation(node: Node): RelationValue {
  const { config } = parsed(node);
  let relation = provisionalRelationOf(node);
  for (const part of PARTS) {
    const key = NAMED_BY[part];
    const name = `generate_${key}_name`;
    const fixed = node.kind === 'snapshot' ? config.get(`target_${key}`) : undefined;
    const view = nodeDict({
      node,
      omitsNone: false,
      config: () => config,
      relation: () => relation,
      parents: () => [],
    });
    relation = relation.withPath({
      [part]: namePart(fixed ?? generatedName(node, name, [config.get(key) ?? null, view])),
    });
  }
  return relation;
}

function generatedName(node: Node, macro: string, args: Value[]): Value {
  const owner: Package = findMacro(node.package, undefined, macro)?.package ?? node.project;
  const { value, errors, assumptions } = renderCall(
    macroNamed(owner, macro) ?? null,
    args,
    new Map(),
    new NamingPass(owner),
    definitionOf(node),
  );
  const failure = errors[0] && new Unknown('unsupported', macro, `${macro} fails: ${errors[0].message}`);
  return assumptions[0]?.unknown ?? failure ?? value;
}

/** DuckDB reads a source straight from a file, whose path may hold the source's own fields in braces. */
function externalLocation(node: Node, relation: RelationValue): Str | undefined {
  const { adapter, path } = relation.fields;
  const { config } = parsed(node);
  const meta = config.get('meta');
  const setting = (key: string): Value | undefined =>
    config.get(key) ?? (meta instanceof Dict ? meta.get(key) : undefined);
  const template = adapter?.sourceLocationKey === undefined ? undefined : setting(adapter.sourceLocationKey);
  if (!isStr(template)) return template instanceof Unknown ? str(unlocated(template)) : undefined;
  const fields = new Map<string, Value>([...Object.entries(path), ['name', node.name]]);
  const location = bare(template).replace(
    /\{(\w+)\}/g,
    (whole, key: string) => asString(fields.get(key) ?? setting(key) ?? null) ?? whole,
  );
  return location.includes('(') || location.startsWith("'") ? location : `'${location.replaceAll("'", "''")}'`;
}

/** The project's `quoting` does not apply to sources. */
function sourceRelation(node: Node): RelationValue {
  const { database, schema, identifier, quoting } = sourceTableOf(node);
  const blank = blankRelationOf(node.project);
  const { adapter } = blank.fields;
  // Where there are only schemas, users call them databases.
  const isSchema = adapter?.databaseKeys.length === 0 && schema === node.sourceName;
  const relation = blank.with({
    path: {
      database: namePart(database ?? profileOf(node.project).database ?? null),
      schema: namePart(isSchema ? (database ?? schema) : schema),
      identifier: namePart(identifier),
    },
    quoting: overridden(adapter?.quoting ?? EVERY_PART, (part) => quoting[part]),
  });
  return relation.with({ external: externalLocation(node, relation) });
}

const sameRelation = (a: RelationValue, b: RelationValue): boolean =>
  a.equalityKey() === b.equalityKey() &&
  a.fields.adapter === b.fields.adapter &&
  PARTS.every((part) => sameData(dataOf(a.fields.path[part]), dataOf(b.fields.path[part])));

/** The node's `this`. */
export const ownRelationOf = query(
  (node: Node): RelationValue => (node.kind === 'source' ? sourceRelation(node) : generatedRelation(node)),
  sameRelation,
);

/** What `ref` or `source` gives for the node. */
export function referredRelationOf(node: Node): RelationValue {
  const own = ownRelationOf(node);
  if (!isEphemeral(node)) return own;
  const identifier = concat(['__dbt__cte__', str(own.fields.path.identifier)]);
  return own.with({
    path: { database: null, schema: null, identifier },
    quoting: { ...own.fields.quoting, identifier: false },
    type: 'cte',
  });
}

/** Stays the same object while the name does. */
export const relationOf = query((node: Node): Relation => {
  const { path, adapter } = ownRelationOf(node).fields;
  function part(name: Part): string | Unknown | undefined {
    const data = dataOf(path[name]);
    return typeof data === 'string' || data instanceof Unknown ? data : undefined;
  }
  return {
    database: adapter?.databaseKeys.length === 0 ? undefined : part('database'),
    schema: part('schema'),
    identifier: part('identifier') ?? node.name,
    text: bare(referredRelationOf(node).render()),
  };
});

/** The relation under another identifier, such as that of a temporary table. */
export function renamed(node: Node, identifier: string, include: Partial<Record<Part, boolean>> = {}): string {
  const relation = ownRelationOf(node).withPath({ identifier });
  return bare(relation.with({ include: overridden(relation.fields.include, (part) => include[part]) }).render());
}

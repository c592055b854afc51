// A node's database, schema and alias, by generate_database_name and its kin.
import { queryBy } from '../base/query';
import { NO_MARKS, type Piece } from '../base/source-map';
import { Unknown } from '../base/unknown';
import { renderCall } from '../jinja/render';
import { Dict } from '../jinja/values/collections';
import { asString } from '../jinja/values/convert';
import { unknownIn } from '../jinja/values/inspect';
import { str } from '../jinja/values/print';
import { bare, sliceText, textOfPieces, unknownOfPiece } from '../jinja/values/text';
import type { Value } from '../jinja/values/value';
import { databasesOfCatalog } from '../project/catalog-integrations';
import type { Node, Package } from '../project/handles';
import { DbtEnvironment } from './context/environment';
import { LazyDict } from './context/lazy-dict';
import { nodeDict } from './context/node-dict';
import { PARTS, provisionalRelationOf, type RelationValue } from './context/relation-value';
import { unlocated } from './data';
import { adapterOf, findMacro, macroNamed } from './macro-lookup';
import { parsed } from './parsed';
import { overrideOf } from './overrides';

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
export function namePart(value: Value): Value {
  if (value === null || value instanceof Unknown) return value && unlocated(value);
  const text = str(value);
  const name = bare(text).trim();
  if (typeof text === 'string' || !text.unknown) return name;
  const start = text.value.indexOf(name);
  return sliceText(textOfPieces(text.pieces.map(placeholderOrPlain)), start, start + name.length);
}

/** No file holds dbt's call, and no name keeps a location. */
const NOWHERE = { file: { path: '', text: '' }, start: 0, end: 0 };

function generatedName(from: Package, key: string, custom: Value, node: Value): Value {
  const macro = `generate_${key}_name`;
  const owner = findMacro(from, undefined, macro)?.package ?? from.project;
  const { value, errors, assumptions } = renderCall(
    macroNamed(owner, macro) ?? null,
    [custom, node],
    undefined,
    new NamingPass(owner),
    NOWHERE,
  );
  const failure = errors[0] && new Unknown('unsupported', macro, `${macro} fails: ${errors[0].message}`);
  return namePart(assumptions[0]?.unknown ?? failure ?? value);
}

/** Undefined if the macro looks at the node. Most do not, so one call serves every node with that setting. */
const sharedName = queryBy((from: Package, setting: string): Value | undefined => {
  const [key, custom] = JSON.parse(setting) as [string, string | null];
  const read: string[] = [];
  const spy = new LazyDict(
    () => [''],
    (field) => void read.push(field),
  );
  const name = generatedName(from, key, custom, spy);
  return read.length === 0 ? name : undefined;
});

/** It is dbt's own macro that asks the catalog, so a project that replaces that macro decides for itself. */
function catalogDatabaseOf(node: Node): Value | undefined {
  const { config } = parsed(node);
  const catalog = asString(config.get('catalog_name') ?? null);
  if (catalog === undefined || overrideOf(node, adapterOf(node.project), 'generate_database_name')) return undefined;
  const { forced, implied } = databasesOfCatalog(node.project, catalog);
  return forced ?? config.get('database') ?? implied;
}

const CONFIG_KEYS = { database: 'database', schema: 'schema', identifier: 'alias' } as const;

export function generatedRelation(node: Node): RelationValue {
  const { config } = parsed(node);
  let relation = provisionalRelationOf(node);
  function nameFor(key: string): Value {
    const fixed = node.kind === 'snapshot' ? (config.get(`target_${key}`) ?? null) : null;
    if (fixed !== null) return namePart(fixed);
    const custom = (key === 'database' ? catalogDatabaseOf(node) : undefined) ?? config.get(key) ?? null;
    const isShared = key !== 'alias' && (custom === null || (asString(custom) !== undefined && !unknownIn(custom)));
    const shared = isShared ? sharedName(node.package, JSON.stringify([key, asString(custom)])) : undefined;
    if (shared !== undefined) return shared;
    const view = nodeDict({
      node,
      omitsNone: false,
      config: () => config,
      relation: () => relation,
      parents: () => [],
    });
    const name = generatedName(node.package, key, custom, view);
    // Relations are told apart by their text, so two unknown tables must not print alike.
    return key === 'alias' && name instanceof Unknown
      ? new Unknown(name.cause, `${name.label} of ${node.name}`, name.reason)
      : name;
  }
  for (const part of PARTS) relation = relation.withPath({ [part]: nameFor(CONFIG_KEYS[part]) });
  return relation;
}

// dbt's Relation object.
import { query } from '../../base/query';
import { Unknown } from '../../base/unknown';
import type { Adapter, PartPolicy } from '../../dialects/adapters/adapter';
import { Dict } from '../../jinja/values/collections';
import { asString } from '../../jinja/values/convert';
import { defineFunction, defineObject } from '../../jinja/values/native';
import { str } from '../../jinja/values/print';
import { bare, concat, join, mapText, type Str } from '../../jinja/values/text';
import { NativeObject, Undefined, unmarked, type Call, type Value } from '../../jinja/values/value';
import type { Node, Project } from '../../project/handles';
import { profileOf } from '../../project/profile';
import { projectFileOf } from '../../project/project-file';
import { field, scalarOf } from '../../project/yaml/tree';
import { adapterOf } from '../macro-lookup';
import { contextOf } from './context';
import { unsupported } from './unknowns';

export const PARTS = ['database', 'schema', 'identifier'] as const;
export type Part = (typeof PARTS)[number];

interface RelationFields {
  readonly adapter: Adapter | undefined;
  readonly path: Readonly<Record<Part, Value>>;
  readonly quoting: PartPolicy;
  readonly include: PartPolicy;
  readonly type: Value;
  /** Text that stands in place of the name, such as a file that DuckDB reads. */
  readonly external?: Str | undefined;
  /** Turns the name into what is printed, such as a subquery for one batch. `render()` bypasses it. */
  readonly filter?: (name: string) => string;
}

export const EVERY_PART: PartPolicy = { database: true, schema: true, identifier: true };

/** The policy with the flags that `flagOf` gives laid over it. */
export function overridden(policy: PartPolicy, flagOf: (part: Part) => unknown): PartPolicy {
  const flag = (part: Part): boolean => {
    const given = flagOf(part);
    return typeof given === 'boolean' ? given : policy[part];
  };
  return { database: flag('database'), schema: flag('schema'), identifier: flag('identifier') };
}

const entryOf = (dict: Value | undefined, part: Part): Value | undefined =>
  dict instanceof Dict ? dict.get(part) : undefined;

const withFlags = (policy: PartPolicy, dict: Value | undefined): PartPolicy =>
  overridden(policy, (part) => unmarked(entryOf(dict, part) ?? null));

export function quoted(name: Str, quote: string): Str {
  return concat([quote, quote ? mapText(name, (text) => text.replaceAll(quote, quote + quote)) : name, quote]);
}

const TYPES = new Map([
  ['Table', 'table'],
  ['View', 'view'],
  ['CTE', 'cte'],
  ['MaterializedView', 'materialized_view'],
  ['External', 'external'],
]);

const ALIASES = new Map<string, Part>([
  ...PARTS.map((part) => [part, part] as const),
  ['name', 'identifier'],
  ['table', 'identifier'],
  ['project', 'database'],
  ['dataset', 'schema'],
]);

const OPTIONAL_PARTS = PARTS.map((part) => `${part}?`);

export class RelationValue extends NativeObject {
  readonly typeName = 'Relation';
  override readonly isMapping = true;
  private rendered: Str | undefined;

  constructor(readonly fields: RelationFields) {
    super();
  }

  with(changes: Partial<RelationFields>): RelationValue {
    return new RelationValue({ ...this.fields, ...changes });
  }

  withPath(changes: Partial<RelationFields['path']>): RelationValue {
    return this.with({ path: { ...this.fields.path, ...changes } });
  }

  render(): Str {
    const { adapter, path, quoting, include, external } = this.fields;
    return (this.rendered ??=
      external ??
      join(
        PARTS.filter((part) => include[part] && path[part] !== null).map((part) =>
          quoting[part] ? quoted(str(path[part]), adapter?.quoteCharacter ?? '"') : str(path[part]),
        ),
        '.',
      ));
  }

  override str(): Str {
    return this.fields.filter?.(bare(this.render())) ?? this.render();
  }

  override repr(): string {
    return `<Relation ${bare(this.render())}>`;
  }

  override equalityKey(): string {
    return bare(this.render());
  }

  override item(key: Value): Value | undefined {
    return this.attribute(asString(key) ?? '');
  }

  override attribute(name: string): Value | undefined {
    const { path, quoting, include, type, adapter } = this.fields;
    const part = ALIASES.get(name);
    if (part) return path[part];
    const policy = (base: PartPolicy, flags: readonly (Value | undefined)[]): PartPolicy =>
      overridden(base, (each) => flags[PARTS.indexOf(each)]);
    switch (name) {
      case 'type':
        return type;
      case 'is_table':
      case 'is_view':
      case 'is_cte':
      case 'is_materialized_view':
        return type instanceof Unknown ? type : `is_${asString(type) ?? ''}` === name;
      case 'path':
        return defineObject('Path', path);
      case 'quote_policy':
        return defineObject('Policy', { ...quoting });
      case 'include_policy':
        return defineObject('Policy', { ...include });
      case 'quote_character':
        return adapter?.quoteCharacter ?? '"';
      case 'render':
        return defineFunction(name, [], () => this.render());
      case 'include':
        return defineFunction(name, OPTIONAL_PARTS, (flags) => this.with({ include: policy(include, flags) }));
      case 'quote':
        return defineFunction(name, OPTIONAL_PARTS, (flags) => this.with({ quoting: policy(quoting, flags) }));
      case 'without_identifier':
        return defineFunction(name, [], () => this.withPath({ identifier: null }));
      case 'replace_path':
        return defineFunction(name, ['**'], (_, call) => this.moved(new Dict(call.keywords)), { raw: true });
      case 'incorporate':
        return defineFunction(name, ['**'], (_, call) => this.incorporate(call), { raw: true });
      case 'get':
        return defineFunction(name, ['key', 'default?'], ([key = null, fallback = null]) => this.item(key) ?? fallback);
      case 'metadata':
        // Packages tell a relation by this class name's ending.
        return new Dict([['type', 'BaseRelation']]);
      case 'create':
        return CREATE;
      default:
        return TYPES.get(name) ?? unsupported(`relation.${name}`);
    }
  }

  private moved(parts: Value | undefined): RelationValue {
    const given = PARTS.flatMap((part) => {
      const value = entryOf(parts, part);
      return value === undefined ? [] : [[part, value instanceof Undefined ? null : value] as const];
    });
    return this.withPath(Object.fromEntries(given));
  }

  incorporate({ keywords }: Call): RelationValue {
    return this.moved(keywords.get('path')).with({
      type: keywords.get('type') ?? this.fields.type,
      quoting: withFlags(this.fields.quoting, keywords.get('quote_policy')),
      include: withFlags(this.fields.include, keywords.get('include_policy')),
    });
  }
}

/** A relation with no name yet, and the policies of the project and its adapter. */
export const blankRelationOf = query(
  (project: Project): RelationValue => {
    const adapter = adapterOf(project);
    const configured = field(projectFileOf(project), 'quoting');
    return new RelationValue({
      adapter,
      path: { database: null, schema: null, identifier: null },
      quoting: overridden(adapter?.quoting ?? EVERY_PART, (part) => scalarOf(field(configured, part))),
      include: adapter?.include ?? EVERY_PART,
      type: null,
    });
  },
  {
    same: ({ fields: a }, { fields: b }) =>
      a.adapter === b.adapter && PARTS.every((part) => a.quoting[part] === b.quoting[part]),
    retain: true,
  },
);

export function relationFrom(
  [database = null, schema = null, identifier = null]: readonly (Value | undefined)[],
  call: Call,
): RelationValue {
  return blankRelationOf(contextOf(call).package.project).withPath({ database, schema, identifier });
}

const CREATE: Value = defineFunction(
  'create',
  [...OPTIONAL_PARTS, 'type?', '**'],
  (args, call) =>
    relationFrom(args, call)
      .incorporate(call)
      .with({ type: args[PARTS.length] ?? null }),
  { raw: true },
);

/** What dbt takes for a node's relation until it has read the node's config. */
export function provisionalRelationOf({ project, name }: Node): RelationValue {
  const { database = null, schema } = profileOf(project);
  return blankRelationOf(project).withPath({ database, schema, identifier: name });
}

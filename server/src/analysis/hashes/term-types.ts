// The type of a term and whether it can be NULL, worked out by the catalogue as for an expression. A term needs this
// apart from its expression because it is rewritten, and because it may be read from the empty side of an outer join.
import { nodeById } from '../../project/nodes';
import type { Expr } from '../../semantic/expr';
import { call, literal, word } from '../../semantic/lower/build';
import { isNeverNull, MAYBE_NULL } from '../../semantic/nullability';
import { schemaOf } from '../../semantic/schema';
import type { Sql } from '../../semantic/sql';
import { commonType, TEXT, type SqlType, type TypeFamily } from '../../semantic/types/type';
import { writtenType } from '../../semantic/types/written-type';
import type { Term } from '../terms/term';
import { typeOfSeedColumn } from './seed-cells';

const NOWHERE = { start: 0, end: 0 };

const anyValueOf = (type: SqlType | undefined): Expr => ({
  kind: 'opaque',
  isPlaceholder: true,
  text: '',
  type,
  nullability: MAYBE_NULL,
  ...NOWHERE,
});

/** A decimal with no fraction prints as an integer does. */
const printsAs = (type: SqlType | undefined): TypeFamily | undefined =>
  type?.family === 'decimal' && type.scale === 0 ? 'integer' : type?.family;

export const familyOfCast = ({ name }: Term): TypeFamily | undefined => printsAs(writtenType(name));

/** The bytes of `nvarchar` are not those of `varchar`. */
export const isCastToText = (cast: Term): boolean => familyOfCast(cast) === 'text' && !cast.name.startsWith('n');

export class TermTypes {
  private readonly typed = new Map<string, Expr>();

  /** Sources have the types that the project of this SQL declares. */
  constructor(private readonly sql: Sql) {}

  familyOf(term: Term): TypeFamily | undefined {
    const family = printsAs(this.exprLike(term).type);
    return family === 'null' ? undefined : family;
  }

  /** By constants alone. A cast marks a constant as a row of data, which may be NULL in another row. */
  isNeverNull(term: Term): boolean {
    return isNeverNull(this.exprLike(term));
  }

  private exprLike(term: Term): Expr {
    const expr = this.typed.get(term.fingerprint) ?? this.build(term);
    this.typed.set(term.fingerprint, expr);
    return expr;
  }

  private build(term: Term): Expr {
    const { kind, name, args } = term;
    switch (kind) {
      case 'string':
        return literal('string', name, NOWHERE);
      case 'literal':
        return literal(name === 'null' ? 'null' : /^(?:true|false)$/.test(name) ? 'boolean' : 'number', name, NOWHERE);
      case 'word':
        return { ...word(name, NOWHERE), nullability: MAYBE_NULL };
      case 'column':
        return anyValueOf(this.typeOfColumn(term));
      case 'cast':
        return anyValueOf(writtenType(name));
      case 'either':
        return anyValueOf(this.sharedType(args));
      case 'call':
      case 'operation':
        return this.call(term);
      default:
        return anyValueOf(undefined);
    }
  }

  private sharedType(terms: readonly Term[]): SqlType | undefined {
    const families = new Set(terms.map((term) => this.familyOf(term)));
    return families.size === 1 ? commonType(terms.map((term) => this.exprLike(term).type)) : undefined;
  }

  private call({ name, args }: Term): Expr {
    const built = call(
      this.sql,
      name,
      args.map((arg) => this.exprLike(arg)),
      NOWHERE,
    );
    const { hash, concatenation, nulls } = built.definition ?? {};
    if (hash ?? concatenation) built.type = TEXT;
    if (nulls === 'never') built.nullability = MAYBE_NULL;
    return built;
  }

  private typeOfColumn({ table, name }: Term): SqlType | undefined {
    const { node: reader } = this.sql;
    if (!table?.node || table.isThis || !reader) return undefined;
    if (table.node.kind === 'seed') return typeOfSeedColumn(table.node, name);
    const present = table.node.kind === 'source' ? nodeById(reader.project, table.node.id) : undefined;
    return schemaOf(present ?? table.node).columns.find(({ key }) => key === name)?.type;
  }
}

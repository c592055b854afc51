// How a model's query differs from the contract that dbt holds it to.
import { wordSet } from '../../base/word-set';
import { configOf, materializationOf } from '../../compile/config';
import { memberOf } from '../../plan/config-values';
import { declarationOf, type DeclaredColumn } from '../../project/declaration';
import type { Node } from '../../project/handles';
import type { Column } from '../../semantic/column';
import { columnNamed, looseName } from '../../semantic/declared-columns';
import { definitionOf } from '../../semantic/follow';
import type { Lowered } from '../../semantic/lower/lower';
import { loweredOf } from '../../semantic/lowered';
import type { Query } from '../../semantic/relation';
import { schemaOf } from '../../semantic/schema';
import { typeNamed } from '../../semantic/types/inference';
import type { SqlType, TypeFamily } from '../../semantic/types/type';
import { certaintyOf, isJudged, type Certainty } from './certainty';

export interface ContractBreach {
  readonly lowered: Lowered;
  readonly result: Query;
  readonly unselected: readonly DeclaredColumn[];
  readonly undeclared: readonly Column[];
  readonly mistyped: readonly { column: Column; declared: DeclaredColumn; kind: string }[];
  readonly certainty: Certainty;
}

const CHECKED_BY_DBT = wordSet('table view incremental');

/** Adapters differ on which types within each of these they tell apart. */
const KINDS: Partial<Record<TypeFamily, string>> = {
  integer: 'a number',
  decimal: 'a number',
  float: 'a number',
  text: 'text',
  date: 'a date or a time',
  timestamp: 'a date or a time',
};

const kindOf = (type: SqlType | undefined): string | undefined => type && KINDS[type.family];

/** Only a cast or a literal counts, since any other type may rest on what a parent's properties say. */
function writtenKindOf(column: Column): string | undefined {
  const value = definitionOf(column);
  return value.kind === 'cast' || value.kind === 'literal' ? kindOf(value.type) : undefined;
}

/** `address.city` declares a field of the column `address`. */
const outermostName = ({ name }: DeclaredColumn): string => name.replace(/\..*/s, '');

export function contractBreachOf(model: Node): ContractBreach | undefined {
  const isEnforced = memberOf(configOf(model).get('contract'), 'enforced') === true;
  if (!isEnforced || !CHECKED_BY_DBT.has(materializationOf(model) ?? '')) return undefined;
  const declared = declarationOf(model).columns;
  const lowered = loweredOf(model, 'first');
  const result = lowered.query;
  if (!result || declared.length === 0 || schemaOf(model).gap || !isJudged(lowered, result)) return undefined;
  const selected = result.columns.list;
  if (selected.some((column) => column.key === '')) return undefined;

  const namesOf = (column: DeclaredColumn): string[] => [column.name, outermostName(column)].map(looseName);
  const declaredNames = new Set(declared.flatMap(namesOf));
  const selectedNames = new Set(selected.map(({ name }) => name.toLowerCase()));
  const undeclared = selected.filter(({ name }) => !declaredNames.has(name.toLowerCase()));
  const unselected = declared.filter((column) => !namesOf(column).some((name) => selectedNames.has(name)));
  const mistyped = declared.flatMap((each) => {
    const column = columnNamed(selected, each.name);
    const kind = column && writtenKindOf(column);
    const wanted = kind && each.dataType && kindOf(typeNamed(each.dataType, lowered.sql.dialect));
    return column && kind && wanted && wanted !== kind ? [{ column, declared: each, kind }] : [];
  });
  if (undeclared.length + unselected.length + mistyped.length === 0) return undefined;
  const certainty = certaintyOf(lowered, [result], result);
  return certainty === 'unsure' ? undefined : { lowered, result, unselected, undeclared, mistyped, certainty };
}

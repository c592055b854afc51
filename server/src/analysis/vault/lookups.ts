// Which of its own columns a load compares with the incoming rows, to decide what is new.
import { once } from '../../base/query';
import { wordSet } from '../../base/word-set';
import type { Names } from '../columns/names';
import type { Expression, Source } from '../../sql/tree';
import { walk, type SqlNode } from '../../sql/walk';
import type { Column } from '../columns/column';
import { columnsOfInput } from '../columns/inputs';
import { resultOf } from '../columns/results';
import { tableNamed, type Table } from '../../semantic/table';
import type { Reading } from './reading';
import { isHashFunction } from './hash-functions';
import { closure, isStored, partsOf, type Value } from './values';

/** By column key, in written order. `differs` is a comparison that looks for another value, and not for the same. */
export type Lookups = Map<string, 'matches' | 'differs'>;

const MATCHES = new Set(['=', '==', '<=>', 'in', 'not in', 'is not distinct from']);
const DIFFERS = new Set(['<>', 'is distinct from']);
const MATCHING_CALLS = wordSet('equal_null equals');

/** A model's own table goes by no name. */
const targetNameOf = ({ isThis, name }: Table): string | undefined => (isThis ? undefined : name);

const targetsReadIn = once((names: Names): ReadonlySet<string | undefined> => {
  const inputs = [...names.scopes.all.values()].flatMap((scope) => scope.inputs);
  return new Set(
    inputs.flatMap(({ reads }) => (reads.kind === 'table' ? [targetNameOf(tableNamed(names.sql, reads.table))] : [])),
  );
});

/** `target` is the name of a script's table, and is left out for a model. */
export function lookupsIn(reading: Reading, statements: readonly SqlNode[], target?: string): Lookups {
  const { names } = reading;
  const isTarget = (table: Table): boolean => targetNameOf(table) === target;
  const lookups: Lookups = new Map();
  /** A subquery gives only what it selects, and a rank is no value of the columns that it orders by. */
  const valuesIn = (value: Value): Value[] => {
    const { of } = value;
    const here = (all: readonly (Expression | Column)[]): Value[] => all.map((each) => ({ reading, of: each }));
    if (of.kind === 'query') return here(resultOf(names, of).list);
    if (of.kind === 'call') return isHashFunction(of.name) ? [] : here(of.args);
    if (of.kind === 'operation') return here(of.operands);
    return isStored(value) ? [] : partsOf(value);
  };
  const readsTarget = targetsReadIn(names).has(target);
  const compare = (sides: readonly (Expression | Column | undefined)[], how: 'matches' | 'differs'): void => {
    if (!readsTarget) return;
    const reached = sides.map((of) => (of && of.kind !== 'literal' ? closure([{ reading, of }], valuesIn) : []));
    const own = reached
      .flat()
      .filter(isStored)
      .filter(({ of }) => isTarget(of.table));
    const isIncoming = (value: Value): boolean =>
      isStored(value) ? !isTarget(value.of.table) : value.of.kind === 'unresolved' || isHashCall(value);
    if (!reached.flat().some(isIncoming)) return;
    for (const { of } of own) if (lookups.get(of.key) !== 'differs') lookups.set(of.key, how);
  };
  const joinByName = (owner: SqlNode, { using }: Source): void => {
    const inputs = names.scopes.all.get(owner)?.inputs ?? [];
    for (const name of using)
      compare(
        inputs.map((input) => names.find(columnsOfInput(names, input), names.nameOf(name))),
        'matches',
      );
  };

  for (const statement of statements) {
    walk(statement, (node) => {
      if (node.kind === 'operation' && MATCHES.has(node.operator)) compare(node.operands, 'matches');
      if (node.kind === 'operation' && DIFFERS.has(node.operator)) compare(node.operands, 'differs');
      if (node.kind === 'call' && MATCHING_CALLS.has(node.name)) compare(node.args, 'matches');
      if (node.kind === 'call' && node.name === 'lag') compare(node.over?.partitionBy ?? [], 'matches');
      if (node.kind === 'select') for (const source of node.from) if (source.using.length > 0) joinByName(node, source);
      if (node.kind === 'set-operation' && node.operators.some(({ name }) => name === 'except')) {
        const arms = node.arms.map((arm) => resultOf(names, arm).list);
        arms[0]?.forEach((_, index) =>
          compare(
            arms.map((arm) => arm[index]),
            'matches',
          ),
        );
      }
      if (node.kind === 'insert') {
        for (const key of node.conflict?.keys ?? []) {
          const name = key.kind === 'column' ? key.parts.at(-1) : undefined;
          if (name) lookups.set(names.keyOf(name), 'matches');
        }
      }
    });
  }
  return lookups;
}

const isHashCall = ({ of }: Value): boolean => of.kind === 'call' && isHashFunction(of.name);

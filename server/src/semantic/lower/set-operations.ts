import type { Dialect } from '../../dialects/dialect';
import { valueTraitsOf } from '../../dialects/value-traits';
import type * as Syntax from '../../sql/tree';
import {
  computed,
  NAMELESS,
  unresolved,
  withType,
  type Column,
  type ColumnName,
  type Merged,
  type WrittenName,
} from '../column';
import { Columns, NO_COLUMNS, sideBySide } from '../columns';
import { nullWhereAnyIs, withoutProof } from '../nullability';
import type { Query, SetOperation } from '../relation';
import { inexact, typeOfUnion } from '../types/inference';
import { literal } from './build';
import { UNREAD, type Lowering } from './lowering';
import { lowerQuery, opaqueQuery } from './query';
import type { Scope } from './scope';

/** Arms that one operator joins. */
interface Chain {
  operator: Syntax.SetOperator | undefined;
  arms: Query[];
}

export function lowerSetOperation(
  lowering: Lowering,
  written: Syntax.SetOperation,
  scope: Scope | undefined,
  afterFirstArm?: (arm: Query) => void,
): Query {
  const arms = written.arms.map((arm, index) => {
    const lowered = lowerQuery(lowering, arm, scope);
    if (index === 0) afterFirstArm?.(lowered);
    return lowered;
  });

  // INTERSECT binds more tightly than UNION and EXCEPT.
  const terms: (Chain & { before: Syntax.SetOperator | undefined })[] = [];
  arms.forEach((arm, index) => {
    const before = written.operators[index - 1];
    const term = terms.at(-1);
    if (term && before?.name === 'intersect') extend(lowering, term, before, arm);
    else terms.push({ before, operator: undefined, arms: [arm] });
  });
  const whole: Chain = { operator: undefined, arms: [] };
  for (const term of terms) {
    const arm = joined(lowering, term);
    if (arm && term.before) extend(lowering, whole, term.before, arm);
    else if (arm) whole.arms.push(arm);
  }
  return joined(lowering, whole) ?? opaqueQuery(lowering, written, UNREAD);
}

function extend(lowering: Lowering, chain: Chain, operator: Syntax.SetOperator, arm: Query): void {
  const earlier = chain.operator;
  const isAlike = !earlier || (earlier.name === operator.name && earlier.byName === operator.byName);
  // A later UNION folds the duplicates of all that comes before it.
  const goesOn = isAlike && (!earlier || earlier.all === operator.all || (operator.name === 'union' && !operator.all));
  const soFar = goesOn ? undefined : joined(lowering, chain);
  if (soFar) chain.arms = [soFar];
  chain.operator = operator;
  chain.arms.push(arm);
}

function joined(lowering: Lowering, { operator, arms }: Chain): Query | undefined {
  const [first] = arms;
  const last = arms.at(-1);
  if (!operator || !first || !last) return first;
  const defaultsToAll = operator.name !== 'union' && valueTraitsOf(lowering.dialect).exceptMeansAll === true;
  const operation = {
    operator: operator.name,
    keepsDuplicates: operator.all || (defaultsToAll && !operator.distinct),
    byName: operator.byName,
    arms,
    start: first.start,
    end: last.end,
  };
  const result: SetOperation = { kind: 'set operation', ...operation, columns: columnsOf(operation, lowering.dialect) };
  lowering.setOperations.push(result);
  return result;
}

function columnsOf(operation: Omit<SetOperation, 'kind' | 'columns'>, dialect: Dialect): Columns {
  const { operator, byName } = operation;
  const arms = operation.arms.map(({ columns }) => columns);
  const [first = NO_COLUMNS, ...others] = arms;
  // The right side of EXCEPT only takes rows away.
  if (operator === 'except') return typedWith(first, others, dialect);
  const merged = ({ name, key, nameSpan }: WrittenName, columns: Column[]): Merged => {
    const nullability = operator === 'union' ? nullWhereAnyIs(columns) : withoutProof(nullWhereAnyIs(columns));
    return {
      kind: 'merged',
      name,
      key,
      nameSpan,
      by: 'union',
      columns,
      type: typeOfUnion(columns, dialect),
      nullability,
    };
  };

  if (byName) {
    const absent = computed(NAMELESS, literal('null', 'null', operation));
    const named = (name: WrittenName): Column =>
      merged(
        name,
        arms.map((arm) => arm.find(name) ?? absent),
      );
    const all = sideBySide(arms);
    const firstOfEachName = all.list.filter((column) => all.listed(column.key) === column);
    return new Columns(firstOfEachName.map(named), all.gap && { ...all.gap, after: 0, suppose: named });
  }

  const byPosition = (column: Column, index = Infinity): Column => {
    const isPlaced = first.at(index) !== undefined;
    return merged(column, [column, ...others.map((arm) => (isPlaced && arm.at(index)) || presumedIn(arm, column))]);
  };
  const suppose = (name: ColumnName): Column | undefined => {
    const column = first.find(name);
    return column && byPosition(column);
  };
  return new Columns(first.list.map(byPosition), first.gap && { ...first.gap, suppose });
}

/** The values of the first arm, in the types that it shares with the others. */
function typedWith(first: Columns, others: readonly Columns[], dialect: Dialect): Columns {
  const list = first.list.map((column, index) => {
    const beside = others.flatMap((arm) => arm.at(index) ?? []);
    const shared = beside.length === others.length ? typeOfUnion([column, ...beside], dialect) : undefined;
    return withType(column, shared ?? inexact(column.type));
  });
  return new Columns(list, first.gap);
}

function presumedIn(arm: Columns, name: ColumnName): Column {
  const namesake = arm.find(name);
  const reason = `A union matches columns by position, and the position of ${name.name} is not known in each arm.`;
  return unresolved(name, 'ambiguous', reason, namesake ? [namesake] : []);
}

// The columns by which a write marks its new rows as the current versions.
import type { Column } from '../../semantic/column';
import { isCall, type Expr, type Literal } from '../../semantic/expr';
import { definitionOf, type Value } from '../../semantic/follow';
import { mayBeSameTable } from '../../semantic/table';
import { assignedValueOf } from '../../semantic/variables';
import type { Write } from '../../semantic/write';
import type { Conventions } from '../conventions';
import { conditionsAmong } from '../predicates/conditions';
import { relationsOf, targetReadsOf } from '../predicates/flow';

/** Behind copies, a variable and a conversion. */
function constantOf({ lowered }: Write, value: Value): Literal | undefined {
  const defined = definitionOf(value);
  const given = defined.kind === 'parameter' ? assignedValueOf(lowered, defined) : defined;
  const converted = given?.kind === 'cast' ? given.operand : given?.kind === 'call' ? given.args[0] : given;
  return converted?.kind === 'literal' ? converted : undefined;
}

const isYes = ({ value }: Literal): boolean => /^(?:true|1|y|yes|t)$/i.test(value);

const isEndOfTime = ({ form, value }: Literal): boolean => form === 'null' || /^(?:9999|2999)/.test(value);

/** Whether the condition picks the stored rows that have this constant in the column. */
function looksFor(write: Write, condition: Expr, column: Column, constant: Literal): boolean {
  const [tested, other] = isCall(condition, '=', 'is null', 'is true') ? condition.args : [condition];
  const stored = tested && definitionOf(tested);
  if (stored?.kind !== 'stored' || stored.key !== column.key || !mayBeSameTable(stored.table, write.target))
    return false;
  if (other) return constantOf(write, other)?.value === constant.value;
  return isCall(condition, 'is null') ? constant.form === 'null' : isYes(constant);
}

/** A flag that is set or an end that is open: one by which it also finds stored rows, or one that is named so. */
export function versionMarksOf(write: Write, conventions: Conventions): Column[] {
  const conditions = targetReadsOf(write).length > 0 ? conditionsAmong(relationsOf(write)) : [];
  return write.written.list.filter((column) => {
    const constant = constantOf(write, column);
    if (!constant || !(isYes(constant) || isEndOfTime(constant))) return false;
    if (conditions.some(({ expr }) => looksFor(write, expr, column, constant))) return true;
    return conventions.suggests(isYes(constant) ? 'current-flag' : 'version-end', column.name);
  });
}

// dbt compares each checked column with the stored one of its name. So a column that goes or moves changes nothing,
// and neither does one that was stored before it was checked.
import { refreshOf } from '../../compile/plan/refresh';
import type { Node } from '../../project/handles';
import type { Form } from '../columns/form';
import { coarseType } from '../columns/types';
import { causeOf } from './cause';
import { changeOfHash, faultsIn, fingerprintOf, type HashChange } from './change';
import { Comparison, isChange } from './comparison';
import { differenceOf, NO_DIFFERENCE } from './difference';
import { columnOf, loadOf, type Load } from './load';
import { checkedSnapshotOf, type CheckedSnapshot } from './snapshot';

const WIDENINGS = new Set(['integer decimal', 'integer float', 'date timestamp']);

/** Values are compared, and not their text: 1 equals 1.00. */
function unwidened(comparison: Comparison, form: Form): Form {
  const [operand] = form.args;
  const isWidening =
    form.kind === 'cast' &&
    operand &&
    WIDENINGS.has(`${comparison.typeOf(operand) ?? ''} ${coarseType(form.name) ?? ''}`);
  return isWidening ? operand : form;
}

function changeOfChecked(comparison: Comparison, table: CheckedSnapshot, former: Load): HashChange | undefined {
  const { recipe } = table;
  const compared = recipe.inputs.map((input) => {
    const value = columnOf(former, input.name);
    const [was, is] = [value, input.value].map((each) => each && unwidened(comparison, comparison.formOf(each)));
    return { input, value, verdict: was && is ? comparison.compare(was, is) : 'differs' };
  });
  const changed = compared.filter(({ verdict }) => isChange(verdict));
  const now = changed.map(({ input }) => input.value);
  const before = changed.flatMap(({ value }) => value ?? []);
  if (changed.length === 0 || faultsIn(...now) > faultsIn(...before)) return undefined;

  const difference = {
    ...NO_DIFFERENCE,
    added: changed.flatMap(({ input, value }) => (value ? [] : [input])),
    changed: changed.flatMap(({ input, value }) =>
      value
        ? differenceOf(comparison, { ...recipe, inputs: [{ ...input, value }] }, { ...recipe, inputs: [input] }).changed
        : [],
    ),
  };
  const location = causeOf(comparison, table.owner, difference, now, before);
  const fingerprint = fingerprintOf(
    recipe.inputs.map(({ name, value }) => `${name} ${comparison.formOf(value).key}`).sort(),
  );
  const isCertain = changed.some(({ verdict }) => verdict === 'differs');
  return (
    location && {
      table,
      kind: 'snapshot',
      role: 'hashdiff',
      name: table.name,
      isCertain,
      difference,
      fingerprint,
      location,
    }
  );
}

export function changesOfSnapshot(node: Node, twin: Node): HashChange[] {
  const [table, former] = [loadOf(node), loadOf(twin)];
  const comparison = new Comparison(table.reading);
  const checked = checkedSnapshotOf(node);
  const keys = (refreshOf(twin).keys ?? []).map((name) => {
    const [before, now] = [columnOf(former, name), columnOf(table, name)];
    return before && now && changeOfHash(comparison, { table, kind: 'snapshot', role: 'key' }, before, now);
  });
  return [...keys, checked?.setting === 'check_cols' ? changeOfChecked(comparison, checked, former) : undefined].filter(
    (change) => change !== undefined,
  );
}

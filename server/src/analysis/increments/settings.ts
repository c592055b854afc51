import { grouped } from '../../base/grouped';
import { once } from '../../base/query';
import { configOf } from '../../compile/config';
import { memberOf, textOf as configText } from '../../plan/config-values';
import type { Node } from '../../project/handles';
import { profileOf } from '../../project/profile';
import { field, textOf } from '../../project/yaml/tree';
import type { Expr } from '../../semantic/expr';
import { operationsThat, type Load } from '../../semantic/load';
import { mayBothRun } from '../../semantic/scripts/step';
import type { Statement } from '../../semantic/statement';
import type { Operation } from '../../semantic/write';

const isOn = (value: string | undefined): boolean => value !== undefined && !/^(?:0|false)$/i.test(value);

const assignmentsByName = once((load: Load) =>
  grouped(operationsThat(load, 'read'), ({ statement }) =>
    statement?.kind === 'assignment' ? statement.name : undefined,
  ),
);

function valuesSetBy(statement: Statement | undefined, name: string): (Expr | undefined)[] {
  if (statement?.kind === 'assignment') return statement.name === name ? [statement.value] : [];
  const settings = statement && 'settings' in statement ? statement.settings : [];
  return settings.filter((setting) => setting.name === name).map(({ value }) => value);
}

function isConfigured(model: Node, name: string): boolean {
  const config = configOf(model);
  const configured = memberOf(config.get('query_settings'), name) ?? memberOf(config.get('settings'), name);
  if (configured !== undefined) return configured === true || isOn(configText(configured));
  return (
    configText(config.get('sql_header'))?.includes(name) === true ||
    isOn(textOf(field(profileOf(model.project).fields.get('custom_settings'), name)))
  );
}

/** Whether a ClickHouse setting may be on: by `SETTINGS`, an earlier `SET`, the model's config or its profile. */
export function mayHaveSetting(operation: Operation, name: string): boolean {
  const { model, statement, lowered, index, load } = operation;
  const earlier = assignmentsByName(load)
    .get(name)
    ?.findLast((other) => other.index < index && mayBothRun(other, operation));
  const values = [earlier?.statement, ...(model ? lowered.statements : [statement])].flatMap((each) =>
    valuesSetBy(each, name),
  );
  if (values.length === 0) return model !== undefined && isConfigured(model, name);
  const last = values.at(-1);
  return last?.kind !== 'literal' || isOn(last.value);
}

import { configOf } from '../../compile/config';
import { memberOf, textOf as configText } from '../../compile/plan/config-values';
import { profileOf } from '../../project/profile';
import { field, textOf } from '../../project/yaml/tree';
import { walk } from '../../sql/walk';
import { companionsOf, type StepKind } from './companions';
import type { TableRefresh } from './description';

const isOn = (value: string | undefined): boolean => value !== undefined && !/^(?:0|false)$/i.test(value);

const setsOption: StepKind = ({ statement, target }) => !target && statement.kind !== 'query';

/** Whether a ClickHouse setting may be on: by `SETTINGS`, an earlier `SET`, the model's config or its profile. */
export function mayHaveSetting(refresh: TableRefresh, name: string): boolean {
  const { model, step } = refresh;
  const earlier = [...companionsOf(refresh, setsOption)].flatMap(({ step, when }) =>
    when === 'before' ? step.statement : [],
  );
  const { sql } = refresh.names();
  const values: (string | undefined)[] = [];
  for (const statement of [...earlier, ...(step ? [step.statement] : sql.tree.statements)]) {
    walk(statement, (node) => {
      if (node.kind !== 'named' && node.kind !== 'assignment') return;
      const named =
        node.kind === 'named' ? node.name : node.target.kind === 'column' ? node.target.parts[0] : undefined;
      if (named?.name === name) values.push(node.value?.kind === 'literal' ? node.value.value : 'unknown');
    });
  }
  if (values.length > 0 || !model) return isOn(values.at(-1));
  const config = configOf(model);
  const configured = memberOf(config.get('query_settings'), name) ?? memberOf(config.get('settings'), name);
  if (configured !== undefined) return configured === true || isOn(configText(configured));
  return (
    configText(config.get('sql_header'))?.includes(name) === true ||
    isOn(textOf(field(profileOf(model.project).fields.get('custom_settings'), name)))
  );
}

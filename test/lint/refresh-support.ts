import { textAt } from '../../server/src/base/source-file';
import { applyFix, findingsIn } from '../support/lint';
import { onEngine, workspaceOf } from '../support/workspace';

const SOURCES = 'sources:\n  - {name: shop, tables: [{name: orders}, {name: customers}]}';

/** An incremental model `m`. In its SQL, `[[…]]` is for incremental runs, and `$name` is a source or `this`. */
export function model(config: string, sql: string, more = {}) {
  const text = sql
    .replaceAll('[[', '{% if is_incremental() %}')
    .replaceAll(']]', '{% endif %}')
    .replace(/\$(\w+)/g, (_, name) => (name === 'this' ? '{{ this }}' : `{{ source('shop', '${name}') }}`));
  return {
    'models/sources.yml': SOURCES,
    'models/m.sql': `{{ config(materialized='incremental', ${config}) }}\n${text}`,
    ...more,
  };
}

export const script = (sql: string, more = {}) => ({ 'load.sql': sql, ...more });

const workspaceOn = (files, engine = 'postgres') => workspaceOf(files, onEngine(engine));

/** The severity of each finding of the rule, and the text that it is on. */
export const blamed = (rule: string, files, engine?: string) =>
  findingsIn(workspaceOn(files, engine), rule).map(({ severity, location }) => `${severity}: ${textAt(location)}`);

/** The file after the first finding's fix, and the errors and findings of the rule that are left. */
export function fixed(rule: string, files, engine?: string) {
  const workspace = workspaceOn(files, engine);
  const text = applyFix(workspace, findingsIn(workspace, rule)[0]);
  return { text, left: findingsIn(workspace).filter((each) => each.rule === rule || each.severity === 'error') };
}

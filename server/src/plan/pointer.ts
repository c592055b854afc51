// The view, under the model's plain name, that dbt can keep on the latest version of a model.
import { flagOf } from '../project/project-file';
import type { Run } from '../compile/run-pass';
import { memberOf, textOf } from './config-values';
import { evaluate } from './follow';
import { Job } from './job';
import { overrideOf } from '../compile/overrides';

const ALIAS_MACRO = 'generate_latest_version_pointer_alias';

/** Undefined where the model gets no such view. */
export function pointerJobOf({ node, adapter, config, target }: Job, run: Run): Job | undefined {
  if (node.version === undefined || node.version !== node.latestVersion) return undefined;
  const setting = config.get('latest_version_pointer');
  const isEnabled = memberOf(setting, 'enabled') ?? flagOf(node.project, 'latest_version_pointer_enabled_by_default');
  if (isEnabled !== true) return undefined;
  const alias = textOf(memberOf(setting, 'alias'))?.trim();
  const macro = overrideOf(node, adapter, ALIAS_MACRO);
  const identifier = macro
    ? evaluate(
        node,
        run,
        `${macro.package.name}.${macro.name}(${alias ? JSON.stringify(alias) : 'none'}, model)`,
      ).sql.trim()
    : (alias ?? node.name);
  return new Job(node, adapter, `select * from ${target}`, undefined, identifier);
}

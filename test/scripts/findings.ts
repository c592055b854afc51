import { applyFix, findingsIn } from '../support/lint';
import { onEngine, workspaceOf } from '../support/workspace';

/** One script, or files by name. With no dialect, it is left to detection. */
export const scriptsIn = (dialect: string | undefined, files) =>
  workspaceOf(typeof files === 'string' ? { 'a.sql': files } : files, onEngine(dialect));

/** The severities of a rule's findings, in order. */
export const severities = (rule: string, dialect: string | undefined, files) =>
  findingsIn(scriptsIn(dialect, files), rule)
    .map(({ severity }) => severity)
    .join(' ');

/** The script after a fix of the rule's first finding. Undefined where none has such a title. */
export function fixed(rule: string, dialect: string, text, title = /./) {
  const workspace = scriptsIn(dialect, text);
  const [finding] = findingsIn(workspace, rule);
  const fix = finding.fixes?.find((each) => title.test(each.title));
  return fix && applyFix(workspace, finding, fix);
}

// The project layer finds these while it reads files. Here each kind gets a name, a severity and a page.
import { runsOf } from '../../../semantic/runs';
import { hasSql, sqlOf, sqlOfScript, type Sql } from '../../../semantic/sql';
import { problemsIn, type Problem } from '../../../project/problems';
import { scriptAt } from '../../../project/scripts';
import { firstPastLimit } from '../../../semantic/sql-text';
import { defineRule, type Rule } from '../../rule';
import { enabledNodesIn, type WorkspaceFile } from '../../subjects';

export const reportProblems =
  (...kinds: Problem['kind'][]): Rule<WorkspaceFile>['check'] =>
  ({ workspace, file }, report) => {
    for (const { kind, location, message } of problemsIn(workspace, file.path)) {
      if (kinds.includes(kind)) report({ location, message });
    }
  };

const ORDERS = { 'models/orders.sql': 'select 1 as id' };
const DESCRIBED = { files: { ...ORDERS, 'models/orders.yml': 'models:\n  - name: orders' } };

export const yamlError = defineRule<WorkspaceFile>({
  name: 'yaml-error',
  severity: 'error',
  summary: 'A project or properties file is not valid YAML, or not of the shape that dbt reads.',
  harm: 'dbt stops before it runs anything. Meanwhile, names that the file may declare are not reported as unknown.',
  bad: { files: { ...ORDERS, 'models/orders.yml': 'models:\n  - name: [orders' } },
  good: DESCRIBED,
  check: reportProblems('yaml-syntax', 'invalid-declaration'),
});

export const unmatchedProperties = defineRule<WorkspaceFile>({
  name: 'unmatched-properties',
  severity: 'info',
  summary: 'A properties entry names no model, seed or snapshot.',
  harm: 'dbt ignores the entry, so its config is not applied and its tests never run.',
  silent: 'A package is not installed or a file cannot be read, since either may hold the model.',
  bad: { files: { ...ORDERS, 'models/orders.yml': 'models:\n  - name: order' } },
  good: DESCRIBED,
  check: reportProblems('unmatched-properties'),
});

function sqlIn({ workspace, file }: WorkspaceFile): Sql[] {
  const script = scriptAt(workspace, file.path);
  if (script) return [sqlOfScript(script)];
  const built = enabledNodesIn(workspace, file.path).filter((node) => node.kind !== 'test' && hasSql(node));
  return built.flatMap((node) => runsOf(node).map((run) => sqlOf(node, run)));
}

export const unreadableFile = defineRule<WorkspaceFile>({
  name: 'unreadable-file',
  severity: 'info',
  summary: 'A file, or a part of one, was not checked, because it could not be read or is past a limit.',
  harm: 'What was not read is not known. Save the file as UTF-8, split it, or list it under `exclude` in `refresh-lens.yml`. See [limits](../limits.md).',
  check(subject, report) {
    reportProblems('unreadable-file')(subject, report);
    for (const sql of sqlIn(subject)) {
      const piece = firstPastLimit(sql);
      if (!piece) continue;
      const location = sql.map.originOf({ start: piece.start, end: piece.start + 1 }).site;
      report({ location, message: `This SQL is not checked: it ${piece.reason}.` });
    }
  },
});

// SARIF 2.1.0, as code scanning services read it.
import { pathToFileURL } from 'node:url';
import { displayName, version } from '../../../../package.json';
import type { Location } from '../../base/source-file';
import { repositoryAround } from '../../host/gitignore';
import { corePath } from '../../host/native-path';
import type { Finding } from '../../lint/findings';
import { rulePage } from '../../lint/rule-page';
import { RULES } from '../../lint/rules';
import { isWithin, relativePath, withSlash } from '../../project/paths';
import type { Comparison } from '../comparison';
import { printJson } from '../output';
import { placeOf } from './place';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' };
const ROOT_ID = 'SRCROOT';

/** GitHub reads a relative URI from the top of the repository, whatever base the file declares. */
const sourceRoot = repositoryAround(corePath('.')) ?? corePath('.');

const artifactAt = (path: string) =>
  isWithin(sourceRoot, path)
    ? { uri: relativePath(sourceRoot, path).split('/').map(encodeURIComponent).join('/'), uriBaseId: ROOT_ID }
    : { uri: pathToFileURL(path).href };

/** In a message, braces mark a placeholder and square brackets a link. */
const escaped = (text: string): string => text.replace(/[{}]/g, '$&$&').replace(/[[\]]/g, '\\$&');

const plainMessage = (text: string) => ({ text: escaped(text) });

const relatedId = (index: number): number => index + 1;

/** GitHub shows a related location only where the message links to it. */
function messageOf({ message, links = [] }: Pick<Finding, 'message' | 'links'>) {
  const linked = links.map((link, index) => `[${escaped(link.message.replaceAll('\\', '\\\\'))}](${relatedId(index)})`);
  return { text: [escaped(message), ...linked].join('\n') };
}

const invocationOf = ({ summary, isComplete, fails }: Comparison) => ({
  executionSuccessful: !fails,
  toolExecutionNotifications: isComplete
    ? []
    : [{ level: fails ? 'error' : 'warning', message: plainMessage(summary) }],
});

function physicalLocationOf(location: Location) {
  const { line, column, endLine, endColumn } = placeOf(location);
  return {
    artifactLocation: artifactAt(location.file.path),
    region: { startLine: line, startColumn: column, endLine, endColumn },
  };
}

export function printSarif(findings: readonly Finding[], comparison: Comparison): void {
  const rules = [...RULES.values()].map((rule) => ({
    id: rule.name,
    shortDescription: { text: rule.summary },
    fullDescription: { text: rule.harm },
    help: { text: rule.harm, markdown: rulePage(rule) },
    defaultConfiguration: { level: LEVELS[rule.severity] },
  }));
  const results = findings.map(({ rule, severity, location, message, links = [] }) => ({
    ruleId: rule,
    level: LEVELS[severity],
    message: messageOf({ message, links }),
    locations: [{ physicalLocation: physicalLocationOf(location) }],
    relatedLocations: links.map((link, index) => ({
      id: relatedId(index),
      physicalLocation: physicalLocationOf(link.location),
      message: plainMessage(link.message),
    })),
  }));
  printJson({
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: displayName, version, rules } },
        originalUriBaseIds: { [ROOT_ID]: { uri: pathToFileURL(withSlash(sourceRoot)).href } },
        columnKind: 'utf16CodeUnits',
        invocations: [invocationOf(comparison)],
        results,
      },
    ],
  });
}

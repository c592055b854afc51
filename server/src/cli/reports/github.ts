// GitHub Actions turns these lines into annotations on the pull request.
import type { Finding } from '../../lint/findings';
import { printWorkflowCommand } from '../output';
import { placeOf } from './place';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' };

const escapeMessage = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

export function printAnnotations(findings: readonly Finding[]): void {
  for (const { rule, severity, location, message } of findings) {
    const { line, column, endLine, endColumn } = placeOf(location);
    // The runner makes an absolute path relative to the repository, so the command may run in any folder of it.
    const file = escapeProperty(location.file.path);
    // It takes columns only for an annotation on one line.
    const columns = line === endLine ? `,col=${column},endColumn=${endColumn}` : '';
    printWorkflowCommand(
      `${COMMANDS[severity]} file=${file},line=${line},endLine=${endLine}${columns},title=${rule}::${escapeMessage(message)}`,
    );
  }
}

// For GitHub Actions: annotations on the pull request, the text report in the log, and the job's summary.
import { appendFileSync } from 'node:fs';
import type { Finding } from '../../lint/findings';
import type { Comparison } from '../comparison';
import { printWorkflowCommand } from '../output';
import { jobSummaryOf } from './job-summary';
import { placeOf } from './place';
import { printFindings } from './text';

const COMMANDS = { error: 'error', warning: 'warning', info: 'notice' };

const escapeMessage = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function printAnnotations(findings: readonly Finding[]): void {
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

export function printForGitHub(findings: readonly Finding[], comparison: Comparison, printLog = printFindings): void {
  const { summary, isComplete, fails } = comparison;
  if (!isComplete) printWorkflowCommand(`${fails ? 'error' : 'warning'} title=Refresh Lens::${escapeMessage(summary)}`);
  // A step keeps only its first 10 annotations of each severity, so those in edited files go first.
  const editedPaths = new Set(comparison.editedPaths());
  const isEdited = ({ location }: Finding): number => Number(editedPaths.has(location.file.path));
  const editedFirst = findings.toSorted((a, b) => isEdited(b) - isEdited(a));
  printAnnotations(editedFirst);
  printLog(findings, comparison);
  const summaryPath = process.env.GITHUB_STEP_SUMMARY;
  if (summaryPath) appendFileSync(summaryPath, jobSummaryOf(editedFirst, comparison));
}

// The Markdown that GitHub shows on the page of a workflow's run.
import { md } from '../../ide/markdown';
import type { Finding } from '../../lint/findings';
import type { Comparison } from '../comparison';
import { printable, shownLocation } from '../output';
import { summaryOf } from './text';

/** GitHub drops a step's whole summary if it passes 1 MiB, and the step may write more than ours. */
const MOST_BYTES = 500_000;

const HEADER = '| Place | Severity | Rule | Message |\n| --- | --- | --- | --- |\n';

const rowOf = ({ location, severity, rule, message }: Finding): string =>
  md`| ${printable(shownLocation(location))} | ${severity} | ${rule} | ${printable(message)} |\n`.markdown;

export function jobSummaryOf(findings: readonly Finding[], comparison: Comparison): string {
  const rows = [];
  let bytes = 0;
  for (const finding of findings) {
    const row = rowOf(finding);
    bytes += Buffer.byteLength(row);
    if (bytes > MOST_BYTES) break;
    rows.push(row);
  }
  const heading = md`## Refresh Lens\n\n${summaryOf(findings, comparison)}\n\n`.markdown;
  const table = rows.length > 0 ? `${HEADER}${rows.join('')}\n` : '';
  const rest = rows.length < findings.length ? `The log has ${findings.length - rows.length} more.\n\n` : '';
  return heading + table + rest;
}

import type { Finding } from '../../lint/findings';
import type { Baseline } from '../../project/workspace';
import { printJson } from '../output';
import { placeOf } from './place';

export function printDiagnostics(findings: readonly Finding[], baseline: Baseline): void {
  printJson({
    baseline: baseline.kind === 'none' ? null : baseline.label,
    diagnostics: findings.map(({ rule, severity, location, message, links = [], fixes = [] }) => ({
      rule,
      severity,
      ...placeOf(location),
      message,
      links: links.map((link) => ({ ...placeOf(link.location), message: link.message })),
      fixes: fixes.map(({ title, safe }) => ({ title, safe })),
    })),
  });
}

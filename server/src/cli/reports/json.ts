import type { Finding } from '../../lint/findings';
import type { Comparison } from '../comparison';
import { printJson } from '../output';
import { placeOf } from './place';

export function printDiagnostics(findings: readonly Finding[], { label, summary, isComplete }: Comparison): void {
  printJson({
    baseline: label ?? null,
    unchecked: isComplete ? null : summary,
    diagnostics: findings.map(({ rule, severity, location, message, links = [], fixes = [], repeats = [] }) => ({
      rule,
      severity,
      ...placeOf(location),
      message,
      links: links.map((link) => ({ ...placeOf(link.location), message: link.message })),
      fixes: fixes.map(({ title, safe }) => ({ title, safe })),
      repeats: repeats.map((repeat) => ({ ...placeOf(repeat.location), message: repeat.message })),
    })),
  });
}

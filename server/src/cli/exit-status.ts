import type { Finding } from '../lint/findings';
import type { Severity } from '../lint/rule';

export interface FailOptions {
  readonly failOn: Severity | 'never';
}

const WEIGHT = { info: 0, warning: 1, error: 2, never: Infinity };

export const statusOf = (findings: readonly Finding[], { failOn }: FailOptions): number =>
  findings.some(({ severity }) => WEIGHT[severity] >= WEIGHT[failOn]) ? 1 : 0;

import type { Dialect } from '../dialects/dialect';
import type { Statement } from './statement-tree';
import type { Opaque } from './tree';

export interface SqlTree {
  readonly text: string;
  readonly statements: readonly Statement[];
  /** Every piece that we could not read, in order. Those inside DDL options have no other place in the tree. */
  readonly opaque: readonly Opaque[];
}

/** Reads any text, and never fails. */
export function parseSql(text: string, _dialect: Dialect): SqlTree {
  const whole: Opaque = { kind: 'opaque', start: 0, end: text.length };
  return { text, statements: [whole], opaque: [whole] };
}

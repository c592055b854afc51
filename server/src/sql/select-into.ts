import type { Query, TableName } from './tree';

/** The tables or variables after `SELECT … INTO`, which a set operation has in its first arm. */
export function intoOf({ body }: Query): readonly TableName[] {
  const first = body.kind === 'set-operation' ? body.arms[0] : body;
  return first?.kind === 'select' ? first.into : [];
}

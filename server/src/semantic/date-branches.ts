// What a script does on any date, where its template gives other SQL on some.
import { dateBranchesOf } from '../compile/script';
import type { Script } from '../project/handles';
import { loadOfScript } from './load';
import { isWrite, type Operation, type Write } from './write';

const textOf = ({ lowered, start, end }: Operation): string => lowered.sql.sql.slice(start, end);

/** Those of an ordinary day, and then those that each other branch adds. They do not all run together. */
export function operationsInAnyBranch(script: Script): readonly Operation[] {
  let operations = loadOfScript(script).operations;
  for (const branch of dateBranchesOf(script)) {
    const known = new Set(operations.map(textOf));
    operations = [...operations, ...loadOfScript(branch).operations.filter((each) => !known.has(textOf(each)))];
  }
  return operations;
}

export const writesInAnyBranch = (script: Script): Write[] => operationsInAnyBranch(script).filter(isWrite);

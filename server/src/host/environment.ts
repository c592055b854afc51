import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import type { Environment } from '../project/workspace';
import { corePath } from './native-path';

/** An untrusted workspace learns nothing of the user's environment or home folder. */
export function readEnvironment(trusted: boolean): Environment {
  const clock = { now: new Date(), invocationId: randomUUID() };
  if (!trusted) return { ...clock, variables: undefined };
  const variables = new Map(
    Object.entries(process.env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
  return { ...clock, variables, home: corePath(homedir()) };
}

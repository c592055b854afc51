import { resolve } from 'node:path';
import { DuckDbEngine, type EngineOptions } from '../../server/src/host/duckdb/engine';
import type { Workspace } from '../../server/src/project/workspace';
import { rehearse, type RehearsalOptions } from '../../server/src/rehearsal/rehearse';
import { subjectOfNode } from '../../server/src/rehearsal/subjects/model';
import { nodeOf } from '../support/workspace';

export const newEngine = (options: Partial<EngineOptions> = {}) =>
  new DuckDbEngine({ processes: 1, program: resolve('dist/cli-duckdb.js'), ...options });

/** Rehearses the named models and snapshots in turn, on one engine. */
export async function rehearsalsOf(workspace: Workspace, names: readonly string[], options: RehearsalOptions = {}) {
  const engine = newEngine();
  const rehearsals = [];
  try {
    for (const name of names) rehearsals.push(await rehearse(subjectOfNode(nodeOf(workspace, name)), engine, options));
  } finally {
    engine.close();
  }
  return rehearsals;
}

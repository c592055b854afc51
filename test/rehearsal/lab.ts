// A lab is a dbt project on DuckDB whose loads lie in folders named wrong, right and fragile.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const OWN_LAB = resolve('test/rehearsal/lab');

export function filesOfLab(folder = OWN_LAB): Record<string, string> {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => /^(models|snapshots|macros)\/.*\.(sql|yml)$|^(dbt_project|profiles)\.yml$/.test(name))
    .sort();
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

const LOAD = /\/(wrong|right|fragile)\/(\w+)\.sql$/;

/** A load's first line may name a scenario in which it differs. */
export const loadsOfLab = (files: Record<string, string>) =>
  Object.entries(files).flatMap(([path, text]) => {
    const [, label, name] = LOAD.exec(path) ?? [];
    return name ? { path, name, label, scenario: /^-- differs: (\S+)/.exec(text)?.[1] } : [];
  });

/** The lab's project, sources, macros and views, with only the loads that are named. */
export const labWith = (files: Record<string, string>, names: readonly string[]) =>
  Object.fromEntries(Object.entries(files).filter(([path]) => !LOAD.test(path) || names.includes(LOAD.exec(path)![2])));

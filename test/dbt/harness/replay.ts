// Plays the stories of many loads with real dbt. Loads whose runs fall at the same time share one dbt command.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Story } from '../../../server/src/rehearsal/result';
import { insertsAt, sourceColumnsIn, tableOfInput } from '../../rehearsal/replay';
import { driverUnder } from './driver';
import { dbtProject, type TestedAdapter } from './project';

export interface ToldLoad {
  name: string;
  path: string;
  /** The ids of the sources that it reads. */
  inputs: string[];
  story: Story;
}

/** Each request sets FAKETIME, and so stops the clock of dbt and of DuckDB within it. A Postgres server keeps its own. */
const askAtFakeTime = driverUnder(['faketime', '-m', '--exclude-monotonic', '-f', '+0'], {
  FAKETIME_NO_CACHE: '1',
  NO_FAKE_STAT: '1',
});

/** A node named `x__for__load` serves that load, and reads that load's copy of the inputs. */
const OWN_INPUTS = `
{% macro source(source_name, table_name) %}
  {{ return(builtins.source(source_name, table_name).replace_path(schema='in_' ~ model.name.split('__for__')[-1])) }}
{% endmacro %}
{% macro ref(name) %}{{ return(builtins.ref(name ~ '__for__' ~ model.name.split('__for__')[-1])) }}{% endmacro %}
{% macro generate_schema_name(custom_schema_name, node) %}{{ target.schema }}{% endmacro %}`;

const rebuiltNameOf = (name: string) => `rebuilt__for__${name}`;

/** The load, the views that it reads, and a twin that is built just once, as a full refresh would build it. */
function nodesFor({ name, path }: ToldLoad, files: Record<string, string>) {
  const text = files[path];
  const nodes = { [path]: text };
  const twin = text.replace(`snapshot ${name} `, `snapshot ${rebuiltNameOf(name)} `);
  // A full refresh of a microbatch goes batch by batch, where a table takes the whole period at once.
  const materialization = /incremental_strategy='microbatch'/.test(text) ? "{{ config(materialized='table') }}" : '';
  nodes[path.replace(`${name}.sql`, `${rebuiltNameOf(name)}.sql`)] = twin + materialization;
  for (const [, view] of text.matchAll(/ref\('(\w+)'\)/g)) {
    const viewPath = Object.keys(files).find((each) => basename(each) === `${view}.sql`)!;
    nodes[`models/${view}__for__${name}.sql`] = files[viewPath];
  }
  return nodes;
}

export async function replayWithDbt(files: Record<string, string>, loads: ToldLoad[], adapter: TestedAdapter) {
  const macros = Object.entries(files).filter(([path]) => path.startsWith('macros/'));
  const project = await dbtProject(
    Object.assign(
      {
        'dbt_project.yml': files['dbt_project.yml'].replace(/^profile: .*/m, 'profile: shop'),
        'models/sources.yml': files['models/sources.yml'].replace(/, data_tests: \[.*?\]/g, ''),
        'macros/own_inputs.sql': OWN_INPUTS,
      },
      Object.fromEntries(macros),
      ...loads.map((load) => nodesFor(load, files)),
    ),
    adapter,
  );
  const sourceColumns = sourceColumnsIn(files);
  const definitions = loads.flatMap(({ name, inputs }) => [
    `create schema in_${name}`,
    ...inputs.map(tableOfInput).map((table) => {
      const columns = sourceColumns.get(table)!.map((column) => `${column.name} ${column.data_type}`);
      return `create table in_${name}.${table} (${columns})`;
    }),
  ]);
  await project.query(definitions.join(';'));

  const errors = new Map(loads.map(({ name }) => [name, [] as { run: number; message: string }[]]));
  const clocks = new Set(loads.flatMap(({ story }) => story.runs.map(({ clock }) => clock)));
  for (const clock of [...clocks].sort()) {
    const due = loads
      .map((load) => ({ ...load, run: load.story.runs.findIndex((each) => each.clock === clock) }))
      .filter(({ run }) => run >= 0);
    const refills = due.flatMap(({ name, inputs, story, run }) => [
      ...inputs.map((input) => `delete from in_${name}.${tableOfInput(input)}`),
      ...insertsAt(story, run, `in_${name}`),
    ]);
    await project.query(refills.join(';'));

    const selected = due.flatMap(({ name, story, run }) =>
      run === story.runs.length - 1 ? [`+${name}`, rebuiltNameOf(name)] : `+${name}`,
    );
    const args = ['build', '--no-populate-cache', '--select', ...selected];
    const outcome = await askAtFakeTime({ folder: project.folder, args, env: { FAKETIME: clock } });
    if (outcome.statements.length === 0) throw new Error(outcome.errors.join('\n'));
    const { results } = JSON.parse(readFileSync(join(project.folder, 'target/run_results.json'), 'utf8'));
    for (const { name, run } of due) {
      const { status, message } = results.find(({ unique_id }) => unique_id.endsWith(`.${name}`));
      if (status !== 'success') errors.get(name)!.push({ run, message });
    }
  }
  return {
    errorsOf: (name: string) => errors.get(name)!,
    tableOf: (name: string) => project.query(`select * from main.${name}`),
    rebuiltOf: (name: string) => project.query(`select * from main.${rebuiltNameOf(name)}`),
  };
}

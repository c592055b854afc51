import { parse } from 'csv-parse/sync';
import { query } from '../base/query';
import type { Location } from '../base/source-file';
import { configLayersOf } from './config-layers';
import type { Node } from './handles';
import { fileAt } from './workspace';
import { field, textOf, type Yaml } from './yaml/tree';

export interface SeedColumn {
  readonly name: string;
  readonly location: Location;
  /** From `column_types`. */
  readonly dataType: string | undefined;
}

/** The strongest first. A seed has no template, so its layers are all of its config. */
function settingsOf(seed: Node, key: string): Yaml[] {
  const { below, above } = configLayersOf(seed);
  return [...below, ...above].flatMap(({ values }) => values.get(key)?.value ?? []).reverse();
}

/** Undefined where the header cannot be read. */
export const seedColumnsOf = query((seed: Node): readonly SeedColumn[] | undefined => {
  const file = fileAt(seed.workspace, seed.path);
  const names = headerOf(file.text, textOf(settingsOf(seed, 'delimiter')[0]) ?? ',');
  const types = settingsOf(seed, 'column_types');
  let end = 0;
  return names?.map((name) => {
    const start = Math.max(end, file.text.indexOf(name.replaceAll('"', '""'), end));
    end = Math.min(start + name.length, file.text.length);
    return {
      name,
      location: { file, start, end },
      dataType: types.map((each) => textOf(field(each, name))).find(Boolean),
    };
  });
});

function headerOf(text: string, delimiter: string): string[] | undefined {
  try {
    return parse(text, { delimiter, to: 1, relax_quotes: true, skip_empty_lines: true })[0];
  } catch {
    return undefined;
  }
}

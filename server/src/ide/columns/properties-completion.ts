// Completes a node's own columns in config values and in properties files.
import { declarationOf } from '../../project/declaration';
import type { Node } from '../../project/handles';
import { isYaml } from '../../project/paths';
import { schemaOf } from '../../semantic/schema';
import type { Completion, CursorFeature } from '../results';
import { columnDetail } from './completion';
import { COLUMN_ARGUMENTS, COLUMN_CONFIGS, nodeAround } from './outside-sql';

export const columnCandidatesOf = (node: Node): Omit<Completion, 'span'>[] =>
  schemaOf(node).columns.flatMap(({ name, type }) =>
    name === '' ? [] : [{ label: name, kind: 'column', detail: columnDetail(type, node.name) }],
  );

/** The start of a line up to the word that is being typed: its indent, a dash, a key, and the list so far. */
const TYPING = /^( *)(- +)?(?:\+?(\w+): +(?:\[(?:[^\]]*,)? *)?)?["']?([\p{L}\p{N}_]*)$/u;

/** By indentation, which holds while the line is too unfinished to parse. */
function keyAbove(lines: readonly string[], indent: number): string | undefined {
  const above = lines.findLast((line) => {
    const depth = line.search(/[^ ]/);
    return /[^\s#]/.test(line.charAt(depth)) && (depth < indent || (depth === indent && line[depth] !== '-'));
  });
  return /^ *\+?(\w+):/.exec(above ?? '')?.[1];
}

export const propertiesCompletionsAt: CursorFeature<Completion[]> = (workspace, path, offset) => {
  const text = isYaml(path) ? workspace.files.get(path)?.text : undefined;
  const lines = text?.slice(0, offset).split('\n') ?? [];
  const [, indent, dash, key, typed = ''] = TYPING.exec(lines.pop() ?? '\n') ?? [];
  if (text === undefined || indent === undefined) return [];
  const list = dash && keyAbove(lines, indent.length);
  const isEntry = list === 'columns' && key === 'name';
  const isValue = [...COLUMN_CONFIGS, ...COLUMN_ARGUMENTS].includes(key ?? list ?? '');
  const node = isEntry || isValue ? nodeAround(workspace, path, offset) : undefined;
  if (!node) return [];

  const span = {
    start: offset - typed.length,
    end: offset + (/^[\p{L}\p{N}_]*/u.exec(text.slice(offset))?.[0].length ?? 0),
  };
  const others = isEntry ? declarationOf(node).columns.filter(({ location }) => location.start !== span.start) : [];
  const documented = new Set(others.map(({ name }) => name.toLowerCase()));
  return columnCandidatesOf(node).flatMap((each) =>
    documented.has(each.label.toLowerCase()) ? [] : [{ ...each, span }],
  );
};

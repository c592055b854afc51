// The type of a form's value, as far as it decides whether a cast changes how the value prints.
import { parse } from 'csv-parse/sync';
import { once } from '../../base/query';
import type { SourceFile } from '../../base/source-file';
import { wordSet } from '../../base/word-set';
import type { Node } from '../../project/handles';
import { seedColumnsOf } from '../../project/seeds';
import { fileAt } from '../../project/workspace';
import { factsOfColumn } from '../columns/facts';
import type { Form } from '../columns/form';
import { columnNamed } from '../columns/shape';
import { coarseType, type CoarseType } from '../columns/types';
import { isHashFunction } from './hash-functions';

const SAMPLED_ROWS = 1000;

const rowsOf = once(({ text }: SourceFile): string[][] => {
  try {
    return parse(text, { from: 2, to: SAMPLED_ROWS, relax_quotes: true, skip_empty_lines: true });
  } catch {
    return [];
  }
});

const SEED_TYPES: readonly (readonly [CoarseType, RegExp])[] = [
  ['integer', /^-?\d+$/],
  ['float', /^-?\d*\.?\d+$/],
  ['date', /^\d{4}-\d\d-\d\d$/],
  ['timestamp', /^\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d.*)?$/],
  ['boolean', /^(?:true|false)$/i],
  ['text', /./s],
];

/** The cells of a seed's column that are not empty, from its first rows. */
export function cellsOf(seed: Node, name: string): string[] {
  const columns = seedColumnsOf(seed) ?? [];
  const column = columnNamed(columns, name);
  const index = column ? columns.indexOf(column) : -1;
  return rowsOf(fileAt(seed.workspace, seed.path))
    .map((row) => row[index] ?? '')
    .filter((cell) => cell !== '');
}

/** A seed has the type that dbt would infer: what `column_types` says is a cast in the form. */
export function typeOfColumn(node: Node, key: string): CoarseType | undefined {
  if (node.kind !== 'seed') return factsOfColumn(node, key).type;
  const cells = cellsOf(node, key);
  return cells.length > 0
    ? SEED_TYPES.find(([, pattern]) => cells.every((cell) => pattern.test(cell)))?.[0]
    : undefined;
}

const GIVES_TEXT = wordSet('upper lower trim ltrim rtrim concat concat_ws replace to_char substring left right lpad');

export function typeOf(form: Form, ofColumn: (column: Form) => CoarseType | undefined): CoarseType | undefined {
  const { kind, name, args } = form;
  if (kind === 'column') return ofColumn(form);
  if (kind === 'cast') return coarseType(name);
  if (kind === 'string' || (kind === 'operation' && name === '||')) return 'text';
  if (kind === 'literal') return /^\d+$/.test(name) ? 'integer' : /^(?:true|false)$/.test(name) ? 'boolean' : undefined;
  if (kind === 'call' && name === 'nullif') return args[0] && typeOf(args[0], ofColumn);
  if (kind === 'either' || (kind === 'call' && name === 'coalesce')) {
    const types = new Set(args.map((arg) => typeOf(arg, ofColumn)));
    return types.size === 1 ? [...types][0] : undefined;
  }
  return kind === 'call' && (GIVES_TEXT.has(name) || isHashFunction(name)) ? 'text' : undefined;
}

const sizeOf = (type: string): number => Number(/\((\d+)\)/.exec(type)?.[1] ?? Infinity);

/** No value of that type prints longer. Text is taken to fit a size that is its engine's limit or near it. */
const LONGEST = new Map<CoarseType | undefined, number>([
  ['integer', 20],
  ['date', 10],
  ['timestamp', 35],
  ['uuid', 36],
]);
const ROOMY = 4000;

/** Whether a cast to `type` keeps all the text of a value. The bytes of `nvarchar` are not those of `varchar`. */
export function keepsText(type: string, operand: Form, from: CoarseType | undefined): boolean {
  if (coarseType(type) !== 'text' || type.startsWith('n')) return false;
  const digest = operand.kind === 'call' && operand.name === 'md5' ? 32 : undefined;
  return sizeOf(type) >= (digest ?? LONGEST.get(from) ?? ROOMY);
}

import { NO_MARKS, type Mark } from '../../base/source-map';
import { Unknown } from '../../base/unknown';
import { spend } from '../errors';
import { Dict, PySet } from './collections';
import { contentsOf, itemsOf, OnePass } from './inspect';
import { isStr, markText, marksOfText, mergeMarks, Text } from './text';
import { Marked, Tuple, Undefined, type Value } from './value';

/** The marks of a string or scalar. */
export function ownMarks(value: Value | undefined): readonly Mark[] {
  return value instanceof Text ? marksOfText(value) : value instanceof Marked ? value.marks : NO_MARKS;
}

/** The marks at any depth, with one for each unknown. */
export function marksOf(value: Value): readonly Mark[] {
  if (value instanceof Unknown) return [{ kind: 'unknown', unknown: value }];
  return contentsOf(value).reduce<readonly Mark[]>((marks, item) => mergeMarks(marks, marksOf(item)), ownMarks(value));
}

const STEPS_TO_COPY = 32;

/** Marks every string and scalar in a value. Collections are copied. */
export function withMarks(value: Value, marks: readonly Mark[]): Value {
  if (marks.length === 0 || value === null || value instanceof Undefined || value instanceof Unknown) return value;
  if (isStr(value)) return markText(value, marks);
  if (value instanceof Marked) return new Marked(value.value, mergeMarks(value.marks, marks));
  spend(STEPS_TO_COPY);
  const mark = (item: Value) => withMarks(item, marks);
  if (Array.isArray(value)) return itemsOf(value).map(mark);
  if (value instanceof Tuple) return new Tuple(itemsOf(value).map(mark), value.fields);
  if (value instanceof PySet) return new PySet(itemsOf(value).map(mark));
  if (value instanceof OnePass) return new OnePass(itemsOf(value).map(mark));
  if (value instanceof Dict) return new Dict(value.entries().map(([key, item]) => [mark(key), mark(item)]));
  return new Marked(value, marks);
}

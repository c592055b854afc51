import { positionAt } from '../base/line-index';
import type { Location } from '../base/source-file';
import { corePath } from '../host/native-path';
import { relativePath } from '../project/paths';

// eslint-disable-next-line no-control-regex -- Finding control characters is the point.
const CONTROL = /[\0-\b\v\f\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)/g;

/** A project's text must not steer the terminal, so its control characters are spelt out. */
export const printable = (text: string): string =>
  text.replace(CONTROL, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Writes a line of the result. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** The spelt-out characters are JSON's own escapes, so a reader gets the original text. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2));
}

/** Writes a line that is no part of the result. */
export function warn(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

const workingFolder = corePath('.');

/** From the working folder. */
export const shownPath = (path: string): string => relativePath(workingFolder, path);

/** As `file:line:column`, counted from 1. */
export function shownLocation({ file, start }: Location): string {
  const { line, character } = positionAt(file, start);
  return `${shownPath(file.path)}:${line + 1}:${character + 1}`;
}

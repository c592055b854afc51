import type { SourceFile, Span } from './source-file';

export const startOfLine = (text: string, offset: number): number =>
  offset > 0 ? text.lastIndexOf('\n', offset - 1) + 1 : 0;

/** At the line feed, so a carriage return is still within the line. */
export function endOfLine(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end === -1 ? text.length : end;
}

export const lineAt = (text: string, offset: number): Span => ({
  start: startOfLine(text, offset),
  end: endOfLine(text, offset),
});

export const withLineEndingsOf = (file: SourceFile | undefined, text: string): string =>
  file?.text.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;

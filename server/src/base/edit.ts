import type { Span } from './source-file';

export interface TextEdit extends Span {
  readonly text: string;
}

/** One step of a fix or a refactoring. The steps of a list apply in order, as one undoable change. */
export type FileChange =
  | { readonly kind: 'edit'; readonly path: string; readonly edits: readonly TextEdit[] }
  | { readonly kind: 'create'; readonly path: string; readonly text: string }
  | { readonly kind: 'rename'; readonly path: string; readonly to: string };

/** Spans refer to the original text, and must not overlap. */
export function applyEdits(original: string, edits: readonly TextEdit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += original.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + original.slice(copied);
}

// What the user is told of one affected table.
import { lossSentenceOf } from './history';
import { anyOfReasons, type Action, type ImpactVerdict } from './verdict';

/** It is part of the JSON, so what is absent is null. */
interface Account {
  readonly action: Action;
  readonly reasons: readonly string[];
  /** Why the action may be more than is needed. */
  readonly doubt: string | null;
  /** What a rebuild would lose. */
  readonly loss: string | null;
}

export const accountOf = (verdict: ImpactVerdict): Account => ({
  action: verdict.action,
  reasons: verdict.reasons.map(({ text }) => text),
  doubt: anyOfReasons(verdict)?.doubt ?? null,
  loss: verdict.history ? lossSentenceOf(verdict.history) : null,
});

export function sentencesOf({ action, reasons, loss, doubt }: Account): string[] {
  const sentences = [...reasons];
  if (loss !== null) sentences.push(loss);
  if (doubt !== null)
    sentences.push(action === 'run' ? doubt : `Its meaning cannot be compared, so this is the safer action. ${doubt}`);
  return sentences;
}

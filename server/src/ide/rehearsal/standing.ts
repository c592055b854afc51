// How far the editor has got with a load's rehearsal, and that in a few words.
import { counted } from '../../base/word-list';
import { assumptionsOf, failuresOf, type Rehearsal } from '../../rehearsal/result';
import { SCENARIOS } from './grid';

export type Standing =
  | { readonly kind: 'untrusted' | 'off' | 'pending' }
  | {
      readonly kind: 'done';
      readonly rehearsal: Rehearsal;
      /** Its stories are true, and shorter ones are on their way. */
      readonly isShrinking: boolean;
    };

/** Follows the load's name. */
export function verdictTextOf(rehearsal: Rehearsal): string {
  if (rehearsal.verdict === 'not-run') return 'was not run';
  const [failure] = failuresOf(rehearsal);
  if (failure) return failure.story ? `fails when ${failure.story.when}` : 'fails';
  const { length } = assumptionsOf(rehearsal);
  return length > 0 ? `holds, with ${counted(length, 'assumption')}` : 'holds';
}

/** It must fit a narrow editor, with the load's other lenses behind it. The page that it opens has the rest. */
export function lensTitleOf(standing: Standing): string | undefined {
  if (standing.kind !== 'done') return standing.kind === 'pending' ? 'Rehearsing…' : undefined;
  const { rehearsal } = standing;
  if (rehearsal.verdict === 'not-run') return 'Not run';
  const [failure] = failuresOf(rehearsal);
  if (failure) return `✗ Fails: ${SCENARIOS[failure.name].title}`;
  const { length } = assumptionsOf(rehearsal);
  return length > 0 ? `✓ Holds (${counted(length, 'assumption')})` : '✓ Holds';
}

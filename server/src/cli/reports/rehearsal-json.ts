import type { Rehearsal, Story } from '../../rehearsal/result';
import type { Comparison } from '../comparison';
import { printJson } from '../output';
import { placeOf } from './place';

const storyAsJson = ({ cause, ...story }: Story) => ({
  ...story,
  cause: { ...placeOf(cause.location), message: cause.message },
});

export function printRehearsalsAsJson(rehearsals: readonly Rehearsal[], { label }: Comparison): void {
  printJson({
    baseline: label ?? null,
    loads: rehearsals.map(({ id, name, location, verdict, notRun, inputs, scenarios, standIns, waived, omitted }) => ({
      id,
      name,
      ...placeOf(location),
      verdict,
      notRun: notRun ?? null,
      inputs,
      scenarios: scenarios.map(({ name, input, isExpected, result, reason, story }) => ({
        name,
        input: input ?? null,
        expected: isExpected,
        result,
        reason: reason ?? null,
        story: story ? storyAsJson(story) : null,
      })),
      standIns,
      waived,
      omitted,
    })),
  });
}

// The clause that a story points to. Where no analysis names the cause, it says only what the SQL shows.
import { nameList } from '../../base/word-list';
import type { Scenario } from '../histories/scenario';
import type { Difference } from '../oracles/outcome';
import type { Story } from '../result';
import { DIVIDES_BY_ZERO } from '../run-error';
import { namedCauseOf } from './named-cause';
import type { Setting } from './setting';

export function causeOf(
  { subject, outline, world }: Setting,
  scenario: Scenario,
  difference: Difference,
): Story['cause'] {
  const { name, input } = scenario;
  const named = namedCauseOf(outline.write, scenario, difference);
  if (named) {
    const location = named.span ? outline.write.lowered.sql.map.originOf(named.span).site : subject.location;
    return { location, message: named.message };
  }

  const [divisor, otherDivisor] = world.divisors;
  if (difference.kind === 'error' && difference.because === DIVIDES_BY_ZERO && divisor && !otherDivisor)
    return { location: divisor.location, message: 'This divisor is zero, which stops the run.' };

  const atLoad = (message: string): Story['cause'] => ({ location: subject.location, message });
  const filter = world.filters.find(({ inputs }) => input && inputs.has(input)) ?? world.filters[0];
  const keepsStaleRow = difference.kind === 'rows' && difference.expected.length === 0;
  if (difference.kind === 'error') return atLoad('The run stops, and leaves the table as it was.');
  if (name === 'delete' && keepsStaleRow) return atLoad('The load does not remove a row that its source has lost.');
  if (outline.write.effect === 'snapshot') return atLoad("The snapshot's config decides what counts as a change.");
  if (outline.batches) return atLoad('Each batch reads only the rows of its own period.');
  if (!filter) return atLoad('The load decides here what becomes of the stored rows.');

  const { location, inputs } = filter;
  if (input && !inputs.has(input)) {
    return { location, message: `Only changes to ${nameList([...inputs].map((each) => each.name))} pass this filter.` };
  }
  if (keepsStaleRow && !difference.isRepeat && filter.isInFullRefresh && !input) {
    return { location, message: 'A full refresh keeps to this window too, so it lacks the rows that have left it.' };
  }
  if (name === 'lagging-input')
    return { location, message: `This filter does not go by how far ${input?.name} itself has come.` };
  if (difference.isRepeat)
    return { location, message: 'This filter lets the row through again, and nothing replaces the stored one.' };
  return { location, message: 'This filter decides which rows a run takes.' };
}

// dbt compares each checked column with the stored one of its name. So a column that goes or moves changes nothing,
// and neither does one that was stored before it was checked.
import type { Value } from '../../../semantic/follow';
import type { Write } from '../../../semantic/write';
import { HashTerms } from '../../hashes/hash-terms';
import type { HashInput, Recipe } from '../../hashes/recipe';
import { checkedSnapshotOf } from '../../hashes/snapshot';
import { familyOfCast } from '../../hashes/term-types';
import { columnOf } from '../../hashes/writes';
import type { Term } from '../../terms/term';
import { causeOf } from './cause';
import { changeOfHash, digestOf, gainsFault, type HashChange } from './change';
import { compareTerms, isChange, type Sameness } from './comparison';
import { hashDifferenceOf, NO_DIFFERENCE } from './difference';

const WIDENINGS = new Set(['integer decimal', 'integer float', 'date timestamp']);

/** Values are compared, and not their text: 1 equals 1.00. */
function unwidened(terms: HashTerms, value: Value): Term {
  const term = terms.of(value);
  const [operand] = term.args;
  if (term.kind !== 'cast' || !operand) return term;
  return WIDENINGS.has(`${terms.types.familyOf(operand) ?? ''} ${familyOfCast(term) ?? ''}`) ? operand : term;
}

interface CheckedColumn {
  readonly now: HashInput;
  /** Absent where the table has no such column yet. */
  readonly before: HashInput | undefined;
  readonly verdict: Sameness;
}

function checkedColumn(terms: HashTerms, now: HashInput, former: Write): CheckedColumn {
  const stored = columnOf(former, now.name);
  if (!stored) return { now, before: undefined, verdict: 'differs' };
  const verdict = compareTerms(terms, unwidened(terms, stored.value), unwidened(terms, now.value));
  return { now, before: { ...now, ...stored }, verdict };
}

function changeOfChecked(terms: HashTerms, write: Write, { inputs }: Recipe, former: Write): HashChange | undefined {
  const changed = inputs.map((input) => checkedColumn(terms, input, former)).filter(({ verdict }) => isChange(verdict));
  const news = changed.map(({ now }) => now);
  const olds = changed.flatMap(({ before }) => before ?? []);
  if (changed.length === 0 || gainsFault(olds, news)) return undefined;

  const difference = {
    ...NO_DIFFERENCE,
    added: changed.filter(({ before }) => !before).map(({ now }) => now),
    changed: changed.flatMap(({ before, now }) =>
      before ? hashDifferenceOf(terms, { inputs: [before] }, { inputs: [now] }).changed : [],
    ),
  };
  const location = causeOf(terms, write, difference, news, olds);
  return (
    location && {
      write,
      kind: 'snapshot',
      role: 'hashdiff',
      isGuessed: false,
      name: write.name,
      isCertain: changed.some(({ verdict }) => verdict === 'differs'),
      difference,
      digest: digestOf(inputs.map(({ name, value }) => `${name} ${terms.of(value).fingerprint}`).sort()),
      location,
    }
  );
}

export function changesOfSnapshot(write: Write, former: Write): HashChange[] {
  const terms = new HashTerms(write.lowered.sql);
  const ofKeys = former.keys.map(({ name }) => {
    const before = columnOf(former, name);
    const now = columnOf(write, name);
    return (
      before && now && changeOfHash(terms, { write, kind: 'snapshot', role: 'key', isGuessed: false }, before, now)
    );
  });
  const checked = write.model && checkedSnapshotOf(write.model);
  const ofChecked =
    checked?.setting === 'check_cols' ? changeOfChecked(terms, write, checked.recipe, former) : undefined;
  return [...ofKeys, ofChecked].filter((change) => change !== undefined);
}

// The tables of a rehearsal's story, as one of its runs finds them.
import { conventionsOf } from '../../analysis/conventions';
import { timeOfText, MINUTE, timestampText } from '../../analysis/time/calendar';
import type { Node } from '../../project/handles';
import type { Feed, FeedFinder } from '../../rehearsal/given/bound-query';
import { NotRun } from '../../rehearsal/not-run';
import type { Story, StoryChange } from '../../rehearsal/result';
import { columnNamed, untypedColumn } from '../../semantic/declared-columns';
import { schemaOf } from '../../semantic/schema';
import { hasSql, sqlOf } from '../../semantic/sql';
import { writtenType } from '../../semantic/types/written-type';

type Values = StoryChange['columns'];

/** A repair often turns to the time at which a row was changed or loaded, which the faulty model does not read. */
function unreadTimesOf(input: Node, read: Values, clock: string): Values {
  const conventions = conventionsOf({ node: input });
  const value = timestampText(timeOfText(clock) - MINUTE);
  return schemaOf(input)
    .columns.filter(({ name, type }) => !columnNamed(read, name) && (!type || type.family === 'timestamp'))
    .filter(({ name }) => conventions.suggests('change-time', name) || conventions.suggests('load-time', name))
    .map(({ name }) => ({ name, type: 'timestamp', value }));
}

function storedRowsOf(input: Node, { runs }: Story, run: number): Feed {
  const current = new Map<number, Values>();
  for (const { clock, changes } of runs.slice(0, run + 1)) {
    for (const { kind, row, columns } of changes.filter((change) => change.input === input.id)) {
      if (kind === 'delete') current.delete(row);
      else current.set(row, [...columns, ...unreadTimesOf(input, columns, clock)]);
    }
  }
  const [first = []] = current.values();
  return {
    kind: 'rows',
    columns: first.map(({ name, type }) => ({
      ...(columnNamed(schemaOf(input).columns, name) ?? untypedColumn(input, name, false)),
      type: writtenType(type),
    })),
    rows: [...current.values()].map((values) => values.map(({ value }) => value)),
    isOpen: true,
  };
}

/** `stored` has the ids of the tables whose rows the story makes up. Views between them and the model are worked out. */
export function stateOf(story: Story, stored: ReadonlySet<string>, run: number): FeedFinder {
  const feeds = new Map<Node, Feed>();
  return ({ node, name }) => {
    if (!node)
      return new NotRun(
        'reaches-outside',
        `It reads ${name}, for which a unit test can give no rows.`,
        'Declare it as a source.',
      );
    const isView = !stored.has(node.id) && node.kind === 'model' && hasSql(node);
    const feed =
      feeds.get(node) ?? (isView ? { kind: 'sql', sql: sqlOf(node, 'first') } : storedRowsOf(node, story, run));
    feeds.set(node, feed);
    return feed;
  };
}

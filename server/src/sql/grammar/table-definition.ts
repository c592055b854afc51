// Columns, constraints and storage clauses, as CREATE and ALTER share them.
import { wordSet } from '../../base/word-set';
import type { ColumnDefinition, TableOption } from '../statement-tree';
import type { Expression, Identifier } from '../tree';
import { ordering } from './window';
import { NONE, type Cursor, type Draft } from './cursor';
import { dataType } from './data-type';
import { expression, operand } from './expression';
import { atName, dottedParts, identifier } from './identifiers';
import { atNextStatement } from './keywords';
import { bracketedList, commaList } from './lists';
import { primary } from './primary';
import { settings } from './query';

const IDENTITIES = wordSet('identity auto_increment autoincrement');
const COMPUTED = wordSet('default materialized alias as');
const CONSTRAINTS = wordSet('constraint primary unique foreign check');
const SECONDARY = wordSet('index key fulltext projection period exclude');

/** At the second or third word of `ON DELETE SET NULL`. */
const isReferentialAction = (cursor: Cursor): boolean =>
  cursor.peek(-1).word === 'on' || (cursor.at('set') && cursor.peek(-2).word === 'on');

export const atEndOfDefinition = (cursor: Cursor): boolean =>
  cursor.at(',') || (atNextStatement(cursor) && !isReferentialAction(cursor) && !cursor.at('with'));

export function bareColumn(name: Identifier): Draft<ColumnDefinition> {
  return {
    kind: 'column-definition',
    name,
    type: undefined,
    notNull: false,
    unique: false,
    identity: false,
    value: undefined,
    start: name.start,
    end: name.end,
  };
}

/** Attributes that bear on no load, such as comments, collations and codecs, are passed over. */
export function columnDefinition(cursor: Cursor): ColumnDefinition {
  const name = identifier(cursor);
  const isTyped =
    (atName(cursor) || cursor.atKind('string')) &&
    !cursor.atAny(COMPUTED) &&
    !cursor.at('comment') &&
    !cursor.at('options');
  const type = isTyped ? dataType(cursor) : undefined;
  const node = { ...bareColumn(name), type, identity: type?.name.endsWith('serial') === true };
  while (!cursor.atBoundary() && !atEndOfDefinition(cursor)) {
    if (cursor.takeAll('not', 'null')) node.notNull = true;
    else if (cursor.takeAll('primary', 'key')) node.notNull = node.unique = true;
    else if (cursor.take('unique')) node.unique = true;
    else if (cursor.takeAny(IDENTITIES) ?? cursor.takeAll('as', 'identity')) node.identity = true;
    else if (cursor.takeAll('by', 'default') || cursor.takeAll('set', 'default') || cursor.takeAll('as', 'row'))
      continue;
    else if (cursor.takeAny(COMPUTED)) node.value = expression(cursor);
    else cursor.skip();
  }
  node.end = cursor.end;
  return node;
}

export function atConstraint(cursor: Cursor): boolean {
  if (cursor.atAny(CONSTRAINTS)) return true;
  if (!cursor.atAny(SECONDARY)) return false;
  // `key varchar(10)` is a column, and `KEY name (a)` is an index.
  const next = cursor.peek().word;
  const isColumn =
    /char|int|text|string|date|time|num|dec|bool|float|double|nullable|lowcard|uuid|json|array/.test(next) &&
    !next.includes('_');
  return !isColumn;
}

const option = (name: string, values: readonly Expression[], start: number, cursor: Cursor): TableOption => ({
  kind: 'option',
  name,
  values,
  start,
  end: cursor.endFrom(start),
});

const keyColumns = (cursor: Cursor): Expression[] => bracketedList(cursor, ordering).map((key) => key.expression);

export function constraint(cursor: Cursor): TableOption {
  const { start } = cursor;
  if (cursor.take('constraint') && !cursor.atAny(CONSTRAINTS)) identifier(cursor);
  let name = cursor.takeAll('primary', 'key') ? 'primary key' : cursor.advance().word;
  let values: readonly Expression[] = NONE;
  while (!cursor.atBoundary() && !atEndOfDefinition(cursor)) {
    if (cursor.takeAll('clustered', 'columnstore')) name = 'clustered columnstore';
    else if (cursor.at('(') && values === NONE && (name === 'primary key' || name === 'unique'))
      values = keyColumns(cursor);
    else cursor.skip();
  }
  return option(name, values, start, cursor);
}

/** Options that list columns or expressions, under the name that each goes by here. */
const KEYED_OPTIONS = new Map([
  ['partition by', 'partition by'],
  ['partitioned by', 'partition by'],
  ['order by', 'order by'],
  ['primary key', 'primary key'],
  ['cluster by', 'cluster by'],
  ['clustered by', 'cluster by'],
  ['sample by', 'sample by'],
  ['sort by', 'order by'],
  ['sorted by', 'order by'],
  ['distributed by', 'distribute by'],
  ['distribute on', 'distribute by'],
  ['organize on', 'order by'],
  ['segmented by', 'distribute by'],
]);
const AFTER_TTL = wordSet('settings comment as order partition primary');
const PARTITION_METHODS = wordSet('range list hash spec columns');

/** Options that take one value, with or without `=`. */
const VALUED_OPTIONS = wordSet(`
  engine using location comment diststyle distkey sortkey tablespace backup charset collate auto_increment row_format
  tblproperties options inherits pctfree pctused initrans maxtrans storage textimage_on serdeproperties ksafe
  inputformat outputformat serde encode into refresh build collation connection tag policy`);

/** Options that are one word, and the filler words of longer ones. */
const FLAGS = wordSet(`
  compound interleaved logging nologging compress nocompress parallel noparallel cache nocache monitoring populate buckets
  unsegmented all nodes default copy grants row format delimited distributed randomly replicated auto segment creation
  immediate deferred no data schema binding schemabinding preserve rows enable disable movement security invoker definer
  including excluding include projections privileges without oids empty check option cascaded local read only sql aggregation access projection join masking evolution
  fields lines collection items map keys`);

/** Undefined at anything that we do not know to be an option. */
export function tableOption(cursor: Cursor, columns: ColumnDefinition[]): TableOption | undefined {
  const { word, start } = cursor.token;
  const next = cursor.peek();
  const keyed = KEYED_OPTIONS.get(`${word} ${next.word}`);
  if (keyed) {
    cursor.advance(2);
    return option(keyed, keys(cursor, columns), start, cursor);
  }
  if (cursor.takeAll('stored', 'as') || cursor.takeAll('stored', 'by'))
    return option('stored as', cursor.at('inputformat') ? NONE : [primary(cursor)], start, cursor);
  if (cursor.take('settings')) return option(word, settings(cursor), start, cursor);
  if (cursor.at('with', '(') && cursor.take('with'))
    return option(word, bracketedList(cursor, property), start, cursor);
  if (cursor.takeAll('partition', 'of')) return option('partition of', [primary(cursor)], start, cursor);
  if (skipPhrase(cursor)) return option(word, NONE, start, cursor);
  if (cursor.atAny(VALUED_OPTIONS) || (cursor.atKind('word') && next.word === '=')) {
    cursor.advance();
    cursor.take('=');
    return option(word, cursor.at('(') ? bracketedList(cursor, property) : [primary(cursor)], start, cursor);
  }
  const leadsOption = word === 'with' && (FLAGS.has(next.word) || VALUED_OPTIONS.has(next.word));
  if (!cursor.atAny(FLAGS) && !leadsOption && !cursor.atKind('number') && !cursor.atKind('placeholder'))
    return undefined;
  cursor.advance();
  return option(word, NONE, start, cursor);
}

/** Options of several words that end in one value. */
const PHRASES = [
  'on commit',
  'character set =',
  'character set',
  'terminated by',
  'escaped by',
  'null defined as',
  'on',
].map((phrase) => phrase.split(' '));

function skipPhrase(cursor: Cursor): boolean {
  if (cursor.takeAll('for', 'values')) cursor.skipUntil(() => cursor.at('partition'));
  else if (cursor.take('ttl')) cursor.skipUntil(() => cursor.atAny(AFTER_TTL));
  else if (cursor.takeAll('skewed', 'by')) cursor.skipUntil(() => cursor.at('stored') || cursor.at('row'));
  else if (PHRASES.some((words) => cursor.takeAll(...words))) primary(cursor);
  else return false;
  return true;
}

/** `name = value`, or words such as `CLUSTERED COLUMNSTORE INDEX`. */
function property(cursor: Cursor): Expression {
  const { start } = cursor;
  if (cursor.peek().word === ',' || cursor.peek().word === ')') return primary(cursor);
  const name = dottedParts(cursor).at(-1);
  if (name && cursor.take('=') && !cursor.at('on')) {
    const value = operand(cursor);
    cursor.skipUntil(() => cursor.at(','));
    return { kind: 'named', name, value, start, end: cursor.end };
  }
  cursor.skipUntil(() => cursor.at(','));
  return {
    kind: 'keyword',
    word: cursor.text.slice(start, cursor.end).toLowerCase().replace(/\s+/g, ' '),
    start,
    end: cursor.endFrom(start),
  };
}

/** Hive's partition keys are columns that the list above leaves out, so they are added to it. */
function keys(cursor: Cursor, columns: ColumnDefinition[]): Expression[] {
  if (cursor.take('random') || cursor.take('auto') || cursor.take('none')) return [];
  const hasMethod = cursor.atAny(PARTITION_METHODS) && (cursor.peek().word === '(' || cursor.peek().word === 'columns');
  if (hasMethod) while (cursor.takeAny(PARTITION_METHODS));
  if (!cursor.at('(')) return commaList(cursor, ordering).map((key) => key.expression);
  const list = bracketedList(cursor, () => {
    const next = cursor.peek();
    if (next.kind !== 'word' || next.word === 'asc' || next.word === 'desc') return ordering(cursor).expression;
    const column = columnDefinition(cursor);
    columns.push(column);
    return { kind: 'column', parts: [column.name], start: column.name.start, end: column.name.end } as const;
  });
  // The bounds of each partition.
  if (hasMethod && cursor.take('interval')) cursor.skipGroup();
  if (hasMethod && cursor.take('partitions')) cursor.advance();
  if (hasMethod) cursor.skipGroup();
  return list;
}

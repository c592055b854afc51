// What a column's name says of the time in it. It is the last resort, where neither SQL nor a type tells.
import { grainNamed, type Grain } from './grain';

const wordsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);

function grainOfWord(word: string | undefined): Grain | undefined {
  if (word === undefined) return undefined;
  if (/^(?:at|ts|time|timestamp|datetime|dttm|tstamp)$/.test(word)) return 'instant';
  if (/^(?:dt|ds|on)$/.test(word)) return 'day';
  return /^(?:minute|hour|day|date|week|month|quarter|year)$/.test(word) ? grainNamed(word) : undefined;
}

export function grainByName(name: string): Grain | undefined {
  const words = wordsOf(name);
  return grainOfWord(words.at(-1)) ?? words.map(grainOfWord).findLast((grain) => grain !== undefined);
}

const LOAD_TIME = /load|ingest|sync|etl|extract|import|insert|receiv|ldts|process|batch|dbt_|_run|refresh|emitted/i;
const CHANGE_TIME = /updat|modif|chang/i;

/** When a row reached the warehouse, as against when its event took place. */
export const namesLoadTime = (name: string): boolean => LOAD_TIME.test(name.replace(/(?:up|down|pay)load/gi, ''));

const namesArrival = (name: string): boolean => namesLoadTime(name) || CHANGE_TIME.test(name);

/** `block_time` and `block_date` may tell of one event, and a bare `day` of any but a row's change or arrival. */
export function mayNameOneEvent(a: string, b: string): boolean {
  if (namesArrival(a) !== namesArrival(b)) return false;
  const stemOf = (name: string): string[] =>
    wordsOf(name)
      .filter((word) => !grainOfWord(word))
      .map((word) => word.slice(0, 4));
  const [first, second] = [stemOf(a), stemOf(b)];
  return first.length === 0 || second.length === 0 || first.some((word) => second.includes(word));
}

export const namesId = (name: string): boolean =>
  /^(?:id|key|sk|pk|seq|sequence|lsn|offset|rowversion)$/.test(wordsOf(name).at(-1) ?? '');

/** The id of something that takes place at one instant, such as a transaction or a block of them. */
export const namesEvent = (name: string): boolean =>
  /(?:^|_)(?:(?:tx|txn|transaction|block|event|evt)_?(?:id|hash|number|slot|height|version)|hash)$/i.test(name);

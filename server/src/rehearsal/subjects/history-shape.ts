// Tells a table that keeps history, and so differs from a full refresh on purpose.
import { conventionsOf, type Conventions } from '../../analysis/conventions';
import { timeValueOf } from '../../analysis/time/time-value-of';
import type { VaultTable } from '../../analysis/hashes/vault-table';
import { lookupsOf } from '../../analysis/predicates/lookups';
import type { Column } from '../../semantic/column';
import { writtenColumn, type Write } from '../../semantic/write';
import { constantIn } from '../world/demands';
import type { HistoryShape } from '../subject';

/** `first` is the write of the run that finds no rows. */
export function historyShapeOf(write: Write, first: Write, vault: VaultTable | undefined): HistoryShape | undefined {
  const conventions = conventionsOf(write.lowered.sql);
  return typeTwoShapeOf(write, first, conventions) ?? (vault && vaultShapeOf(vault, conventions));
}

function vaultShapeOf(
  { kind, keys, hashdiff, payload, loadDate, write }: VaultTable,
  conventions: Conventions,
): HistoryShape | undefined {
  const key = keys.map(({ value }) => value.key);
  if (kind === 'keyed' || key.length === 0 || write.effect === 'upsert') return undefined;
  if (kind !== 'satellite') return { key, validFrom: undefined, validTo: undefined, isTracked: () => false };
  const validFrom = loadDate === undefined ? timeOfVersion(write, conventions) : writtenColumn(write, loadDate);
  if (!validFrom) return undefined;
  const attributes = payload.map(({ value }) => value).filter(({ name }) => !conventions.suggestsMetadata(name));
  const tracked = [...attributes, ...(hashdiff ? [hashdiff.value] : [])].map((column) => column.key);
  return { key, validFrom: validFrom.key, validTo: undefined, isTracked: (each) => tracked.includes(each) };
}

function timeOfVersion({ written, lowered }: Write, conventions: Conventions): Column | undefined {
  const named = (kind: 'version-start' | 'load-time' | 'change-time') =>
    written.list.find(({ name }) => conventions.suggests(kind, name));
  return (
    named('version-start') ??
    named('load-time') ??
    written.list.find((column) => timeValueOf(lowered, column).base === 'clock') ??
    named('change-time')
  );
}

/** Every row starts out open, and the load looks its keys up among the stored rows. */
function typeTwoShapeOf(write: Write, first: Write, conventions: Conventions): HistoryShape | undefined {
  const startingOpen = (kind: 'version-end' | 'current-flag'): Column | undefined =>
    first.written.list.find((column) => conventions.suggests(kind, column.name) && constantIn(column) !== undefined);
  const validTo = startingOpen('version-end');
  const currentFlag = startingOpen('current-flag');
  if (!validTo && !currentFlag) return undefined;
  const validFrom = timeOfVersion(first, conventions);
  const ofVersion = [validFrom, validTo, currentFlag].map((column) => column?.key);
  const lookups = write.load.writes
    .filter(({ target }) => target.name === write.target.name)
    .flatMap((each) => [...lookupsOf(each)]);
  const compared = (how: string): string[] => [
    ...new Set(lookups.flatMap(([key, own]) => (own === how && !ofVersion.includes(key) ? key : []))),
  ];
  const tracked = compared('differs');
  const key = compared('matches').filter((each) => !tracked.includes(each));
  if (key.length === 0 || tracked.length === 0) return undefined;
  return {
    key,
    validFrom: validFrom?.key,
    validTo: validTo?.key,
    currentFlag: currentFlag?.key,
    isTracked: (each) => tracked.includes(each),
  };
}

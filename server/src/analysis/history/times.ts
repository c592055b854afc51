// The columns that date a version.
import type { Column } from '../../semantic/column';
import { upstreamOf } from '../../semantic/follow';
import { isTemporal } from '../../semantic/types/type';
import type { Write } from '../../semantic/write';
import { conventionsOf } from '../conventions';
import { orderingKeysOf } from '../hashes/attributes';
import { isVolatile } from '../hashes/coverage';
import { alternativesOf, isSameTerm } from '../terms/term';
import { ValueTerms } from '../terms/value-terms';

/** The clock, or else what the load finds its latest row by, or else what is named so. */
export function timeOfLoad(write: Write, columns: readonly Column[] = write.written.list): Column | undefined {
  const { lowered } = write;
  const mayBeTime = columns.filter(({ type }) => !type || isTemporal(type));
  const ordering = orderingKeysOf(write);
  const conventions = conventionsOf(lowered.sql);
  return (
    mayBeTime.find((value) => isVolatile({ lowered, value })) ??
    mayBeTime.find(({ key }) => ordering.has(key)) ??
    mayBeTime.find(({ name }) => conventions.suggests('load-time', name))
  );
}

/** The column that is given the value by which the version before it is ended, or one that this value is made from. */
export function startOfVersion({ lowered }: Write, columns: readonly Column[], end: Column): Column | undefined {
  const terms = new ValueTerms({ dialect: lowered.sql.dialect });
  const endParts = terms.all([...upstreamOf([end])]).filter(({ kind }) => kind !== 'literal' && kind !== 'string');
  for (const part of endParts) {
    const start = columns.find((column) => alternativesOf(terms.of(column)).some((term) => isSameTerm(term, part)));
    if (start) return start;
  }
  return undefined;
}

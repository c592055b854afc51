// The SQL of a value, for a fix to write elsewhere.
import { isColumnOf, type Route } from '../../analysis/inputs/routes';
import { textAt, type Span } from '../../base/source-file';
import { writtenAs, type Column } from '../../semantic/column';
import { isAggregate } from '../../semantic/expr';
import { definitionOf, isColumn, type Value } from '../../semantic/follow';
import type { Sql } from '../../semantic/sql';
import { findIn } from '../../semantic/walk';
import type { Write } from '../../semantic/write';

const hasBalancedBrackets = (text: string): boolean => text.split('(').length === text.split(')').length;

const onOneLine = (text: string): string =>
  text.replace(/(?<=\()\s*\n\s*|\s*\n\s*(?=\))/g, '').replace(/\s*\n\s*/g, ' ');

/** With the tags that printed it, on one line. Undefined where they print more than the span, or hold a branch. */
export function templateTextOf({ map }: Sql, span: Span): string | undefined {
  if (span.start === span.end) return '';
  const { site } = map.originOf(span);
  const text = textAt(site);
  const printsJustThat = map.outputOf(site).some(({ start, end }) => start === span.start && end === span.end);
  const isPlain = site.file === map.source.file && !/\{[%#]|--|\/\*/.test(text);
  return printsJustThat && isPlain ? onOneLine(text) : undefined;
}

/** The template's text of a span that must stand as an operand, and so close each bracket that it opens. */
export function operandTextOf(sql: Sql, span: Span): string | undefined {
  return hasBalancedBrackets(sql.sql.slice(span.start, span.end)) ? templateTextOf(sql, span) : undefined;
}

const SELF_CONTAINED_TAG = /\{\{-?\s*(?:this|(?:ref|source|var)\((?:'[^']*'|"[^"]*"|[\d\s,])*\))\s*-?\}\}/g;

/** Whether its tags mean the same in a hook, which sees none of the template's variables. */
export const standsAlone = (text: string): boolean => !text.replace(SELF_CONTAINED_TAG, '').includes('{{');

/** As a select on the route's table alone would write the value. */
export function textOverTable(write: Write, route: Route, value: Value): string | undefined {
  const { sql } = write.lowered;
  const definition = definitionOf(value);
  if (isColumn(definition))
    return definition.kind === 'stored' && isColumnOf(route, definition)
      ? writtenAs(definition, sql.dialect)
      : undefined;
  const seesOtherRows = findIn(definition, 'call').some((call) => call.over !== undefined || isAggregate(call));
  if (seesOtherRows || findIn(definition, 'subquery').length > 0) return undefined;
  if (!hasBalancedBrackets(sql.sql.slice(definition.start, definition.end))) return undefined;

  const parts: (string | undefined)[] = [];
  let { start } = definition;
  for (const reference of findIn(definition, 'column').toSorted((a, b) => a.start - b.start)) {
    const inner = reference.start < start ? undefined : textOverTable(write, route, reference);
    if (inner === undefined) return undefined;
    parts.push(templateTextOf(sql, { start, end: reference.start }));
    parts.push(isColumn(definitionOf(reference)) ? inner : `(${inner})`);
    start = reference.end;
  }
  parts.push(templateTextOf(sql, { start, end: definition.end }));
  return parts.includes(undefined) ? undefined : parts.join('');
}

/** The column of the target that holds the value unchanged. */
export function storedCopyOf({ written }: Write, value: Value): Column | undefined {
  const definition = definitionOf(value);
  const namesake = isColumn(definition) ? written.find(definition) : undefined;
  return [...(namesake ? [namesake] : []), ...written.list].find(
    (column) => column.name !== '' && definitionOf(column) === definition,
  );
}

/** The name of the write's own table. */
export const targetTextOf = ({ targetSpan, lowered }: Write): string | undefined =>
  targetSpan ? templateTextOf(lowered.sql, targetSpan) : '{{ this }}';

/** For a name that a fix makes up, as in `kept_order_id`. It needs no quotes, so a letter past ASCII becomes its code. */
export function prefixedAlias(prefix: string, name: string): string {
  const codeOf = (character: string): string => (/\p{L}/u.test(character) ? character.charCodeAt(0).toString(36) : '');
  return `${prefix}_${name.toLowerCase().replace(/\W/gu, codeOf)}`;
}

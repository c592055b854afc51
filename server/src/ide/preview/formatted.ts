import { format, type SqlLanguage } from 'sql-formatter';
import { PLACEHOLDER_CLOSE, PLACEHOLDER_OPEN } from '../../base/unknown';
import type { Dialect } from '../../dialects/dialect';

const PLACEHOLDER = { regex: `${PLACEHOLDER_OPEN}[^${PLACEHOLDER_CLOSE}]*${PLACEHOLDER_CLOSE}` };

/** Undefined where sql-formatter cannot read it. */
export function formattedSql(sql: string, { formatterLanguage }: Dialect): string | undefined {
  try {
    return format(sql, { language: formatterLanguage as SqlLanguage, paramTypes: { custom: [PLACEHOLDER] } });
  } catch {
    return undefined;
  }
}

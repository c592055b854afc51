// What names suggest. They are supporting evidence: none makes a column a hash.
import type { TableKind } from './packages/tables';

export const namesHashdiff = (column: string): boolean =>
  /diff|(?:^|_)hd(?:_|$)|(?:row|record|change|content|attr\w*|payload)_?hash|checksum|fingerprint/i.test(column);

export const namesKey = (column: string): boolean =>
  !namesHashdiff(column) && /(?:^|_)(?:[hsp]k|hkey|id)(?:_|$)|key$/i.test(column);

const METADATA = [
  /(?:^|_)(?:load|loaded|ldts|ledts|rsrc|etl|elt|dv|dss|dw|dwh|dbt|batch|ingest\w*|extract\w*|audit|cdc|effective|eff)(?:_|$)/,
  /^_|^(?:origin|source|src|loaddate|loadts|version|is_current|current_flag|is_latest|is_active|start_date|end_date)$/,
  /rec(?:ord)?_?(?:source|src)|source_(?:system|name|file|table)|valid_(?:from|to|until)|(?:run|job|invocation)_id/,
  /(?:created|updated|modified|changed|inserted|seen|synced|applied)_(?:at|on|ts|date)|(?:date|last)_(?:created|updated|modified)/,
];

/** Load and effective dates, the record source and the like. */
export const namesMetadata = (column: string): boolean =>
  METADATA.some((pattern) => pattern.test(column.toLowerCase()));

/** The time or the id of a load. */
export const namesLoad = (column: string): boolean =>
  /^(?:_|(?:dv|dss|dw|dwh|etl)_)?(?:ldts|loaded_at|load_?(?:d?ts|date|datetime|time|timestamp|id)|(?:batch|invocation)_id)$/i.test(
    column,
  );

export function kindNamedBy(table: string): TableKind | undefined {
  if (/(?:^|[._])(?:[a-z]?sat|satellite)(?:_|$)/i.test(table)) return 'satellite';
  if (/(?:^|[._])(?:link|lnk)(?:_|$)/i.test(table)) return 'link';
  return /(?:^|[._])hub(?:_|$)/i.test(table) ? 'hub' : undefined;
}

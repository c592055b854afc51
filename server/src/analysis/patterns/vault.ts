// Data Vault tables, by their shape or by the package macro that fills them.
import { parseTemplate } from '../../jinja/syntax/parse';
import type { SourceFile } from '../../base/source-file';
import { formOf, type Form } from '../columns/form';
import type { Load } from './load';
import type { PatternId } from './pattern';
import { idIn } from './table-ids';
import type { Cell, Write } from './writes';

const HASH_FUNCTION = /^(md5|sha\d*|hash|hashbytes|standard_hash|digest)(_binary|_hex)?$/;

/** Supporting evidence. Without it, any table with a hashed surrogate key would pass for a hub or a stage. */
export const RECORD_SOURCE = /record_?source|rec_?src|rsrc/i;

/** A load date and a record source. */
const METADATA_COLUMNS = 2;

interface Makeup {
  readonly isHash: boolean;
  /** The keys of the forms of the columns that it is made of. */
  readonly inputs: ReadonlySet<string>;
}

/** Follows a value through other models, and through the tables and views that the same script makes. */
function makeupOf(load: Load, { rows }: Write, { value }: Cell): Makeup {
  const first = formOf(rows.names, value, 'sources');
  const forms = new Map<string, Form>([[first.key, first]]);
  const inputs = new Set<string>();
  for (const form of forms.values()) {
    const table = form.table && idIn(rows.names.sql, form.table);
    const made = table === load.id ? [] : load.loadOf(table)?.that('create', 'insert');
    const definitions = (made ?? []).flatMap(({ cells }) => cells.filter(({ key }) => key === form.name));
    const parts = [...form.args, ...definitions.map((cell) => formOf(rows.names, cell.value))];
    for (const part of parts) if (!forms.has(part.key)) forms.set(part.key, part);
    if (form.kind === 'column') inputs.add(form.name);
  }
  return { isHash: [...forms.values()].some(({ kind, name }) => kind === 'call' && HASH_FUNCTION.test(name)), inputs };
}

const hasRecordSource = ({ cells }: Write): boolean => cells.some(({ key }) => RECORD_SOURCE.test(key));

export const isStage = (load: Load, write: Write): boolean =>
  hasRecordSource(write) &&
  write.rows.nodes.some((node) => node.kind === 'call' && HASH_FUNCTION.test(node.name)) &&
  !write.rows.tables.has(load.id);

/** For a table whose stored rows are never changed. */
export function vaultPattern(load: Load): PatternId | undefined {
  const insert = load.that('insert').at(-1);
  if (!insert) return undefined;
  const compared = new Set([...insert.rows.compared(load.id, '='), ...insert.rows.compared(load.id, '<>')]);
  if (compared.size === 0) return undefined;
  const cells = insert.cells.map((cell) => ({ key: cell.key, ...makeupOf(load, insert, cell) }));
  const [hashKey, hashdiff] = cells.filter(({ key, isHash }) => isHash && compared.has(key));
  if (hashKey && hashdiff)
    return cells.some(({ key, isHash }) => !isHash && hashdiff.inputs.has(key)) ? 'satellite' : undefined;
  if (!hashKey || !insert.unmatched || !hasRecordSource(insert)) return undefined;

  const isBusinessKey = ({ inputs }: Makeup) => [...inputs].some((input) => hashKey.inputs.has(input));
  if (cells.filter((cell) => !cell.isHash && !isBusinessKey(cell)).length > METADATA_COLUMNS) return undefined;
  const hashes = cells.filter(({ isHash }) => isHash).length;
  if (hashes > 1) return hashes > 2 ? 'link' : undefined;
  return insert.rows.nodes.some((node) => node.kind === 'set-operation') ? 'multi-source-hub' : 'hub';
}

const PACKAGES = new Set(['automate_dv', 'dbtvault', 'datavault4dbt']);

const MACROS = new Map<string, PatternId>([
  ['stage', 'stage'],
  ['hub', 'hub'],
  ['link', 'link'],
  ['sat', 'satellite'],
  ['sat_v0', 'satellite'],
  ['ma_sat', 'satellite'],
  ['ma_sat_v0', 'satellite'],
]);

/** Whether or not the package is installed. */
export function packagePattern(file: SourceFile): PatternId | undefined {
  return parseTemplate(file).body.flatMap((statement) => {
    if (statement.kind !== 'output' || statement.value.kind !== 'call') return [];
    const { callee, args } = statement.value;
    if (callee.kind !== 'attribute' || callee.object.kind !== 'name' || !PACKAGES.has(callee.object.name)) return [];
    const sources = args.items.find(({ keyword }) => keyword?.name.startsWith('source_model'))?.value;
    const pattern = MACROS.get(callee.name.name);
    return pattern === 'hub' && sources?.kind === 'list' && sources.items.length > 1
      ? 'multi-source-hub'
      : (pattern ?? []);
  })[0];
}

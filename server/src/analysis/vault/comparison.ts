// Whether a value of the baseline and one of the working copy are the same for the same source rows.
import type { Node } from '../../project/handles';
import { nodeById } from '../../project/nodes';
import { seedColumnsOf } from '../../project/seeds';
import type { Form } from '../columns/form';
import { columnNamed } from '../columns/shape';
import { coarseType, type CoarseType } from '../columns/types';
import { twinOf } from '../edits/twins';
import { tableId, type Table } from '../../semantic/table';
import { Canonical, type Treatment } from './canonical';
import { cellsOf, typeOfColumn } from './form-types';
import { isNode, type Reading } from './reading';
import { Tracer } from './value-form';
import type { Value } from './values';

/** With `may-differ`, it depends on a type or on data that the files do not show. */
const VERDICTS = ['same', 'unknown', 'may-differ', 'differs'] as const;

type Verdict = (typeof VERDICTS)[number];

const worst = (verdicts: readonly Verdict[]): Verdict => VERDICTS.findLast((each) => verdicts.includes(each)) ?? 'same';

const best = (verdicts: readonly Verdict[]): Verdict => VERDICTS.find((each) => verdicts.includes(each)) ?? 'differs';

export const isChange = (verdict: Verdict): boolean => verdict === 'differs' || verdict === 'may-differ';

export const alternativesOf = (form: Form): readonly Form[] => (form.kind === 'either' ? form.args : [form]);

export function leavesOf(form: Form): Form[] {
  const seen = new Map([[form.key, form]]);
  for (const { args } of seen.values()) for (const arg of args) seen.set(arg.key, seen.get(arg.key) ?? arg);
  return [...seen.values()].filter(({ kind }) => kind === 'column');
}

/** A seed's column is known by its cells, so that a new header is no change and two swapped headers are one. */
function compareSeedColumns(before: Node, old: string, now: Node, name: string): Verdict {
  const cells = (seed: Node, column: string): string => cellsOf(seed, column).join('\n');
  const [then, present] = [cells(before, old), cells(now, name)];
  if (old === name) {
    const others = (seedColumnsOf(before) ?? []).map((column) => cells(before, column.name));
    return then !== present && present !== '' && others.includes(present) ? 'differs' : 'same';
  }
  const isRenamed = !columnNamed(seedColumnsOf(now) ?? [], old) && !columnNamed(seedColumnsOf(before) ?? [], name);
  return then === present || isRenamed ? 'same' : 'differs';
}

/** Remembers what it has traced, so keep one only for as long as no file changes. */
export class Comparison {
  private readonly tracer = new Tracer();
  private readonly canonical: Canonical;
  private readonly verdicts = new Map<string, Verdict>();

  /** `present` is in the working copy. Its declared types serve both sides, since declaring one changes no value. */
  constructor(private readonly present: Reading) {
    this.canonical = new Canonical(present.names.sql.dialect, (column) => this.typeOfColumn(column));
  }

  formOf(value: Value, treatment?: Treatment): Form {
    return this.canonical.of(this.tracer.formOf(value), treatment);
  }

  typeOf(form: Form): CoarseType | undefined {
    return this.canonical.typeOf(form);
  }

  compare(before: Form, now: Form): Verdict {
    const tables = (form: Form) => new Set(leavesOf(form).map(({ table }) => table && tableId(table)));
    const [then, present] = [tables(before), tables(now)];
    this.verdicts.clear();
    return this.forms(before, now, (old, table) => !present.has(tableId(old)) || !then.has(tableId(table)));
  }

  private typeOfColumn({ table, name }: Form): CoarseType | undefined {
    const { owner } = this.present;
    if (!table?.node || table.isThis || !isNode(owner)) return undefined;
    const node = table.node.kind === 'source' ? nodeById(owner.project, table.node.id) : undefined;
    return typeOfColumn(node ?? table.node, name);
  }

  private forms(before: Form, now: Form, isMove: IsMove): Verdict {
    if (before.key === now.key && before.args.length === 0 && before.table?.node?.kind !== 'seed') return 'same';
    const key = `${before.key}\n${now.key}`;
    let verdict = this.verdicts.get(key);
    if (!verdict) this.verdicts.set(key, (verdict = this.unlike(before, now, isMove)));
    return verdict;
  }

  private unlike(before: Form, now: Form, isMove: IsMove): Verdict {
    if (before.kind === 'unknown' || now.kind === 'unknown') return 'unknown';
    if (before.kind === 'either' || now.kind === 'either') return this.alternatives(before, now, isMove);
    if (before.table && now.table) return compareColumns(before.table, before.name, now.table, now.name, isMove);
    const { args } = now;
    if (before.kind === now.kind && before.name === now.name && before.args.length === args.length)
      return worst(before.args.map((arg, index) => this.forms(arg, args[index] ?? arg, isMove)));
    const [old, present] = [this.withoutDoubtfulCast(before), this.withoutDoubtfulCast(now)];
    if (old === before && present === now) return 'differs';
    const inner = this.forms(old, present, isMove);
    return inner === 'same' ? 'may-differ' : inner;
  }

  /** A cast to text may cut a value short, and any cast may be to the type that the value has. */
  private withoutDoubtfulCast(form: Form): Form {
    const [operand] = form.args;
    if (form.kind !== 'cast' || !operand) return form;
    const isSized = coarseType(form.name) === 'text' && !form.name.startsWith('n');
    return isSized || !this.typeOf(operand) ? operand : form;
  }

  /** A source that is only added or only taken away changes no row of the others. */
  private alternatives(before: Form, now: Form, isMove: IsMove): Verdict {
    const [olds, news] = [alternativesOf(before), alternativesOf(now)];
    const unmatched = (forms: readonly Form[], others: readonly Form[]): Form[] => {
      const keys = new Set(others.map(({ key }) => key));
      return forms.filter(({ key }) => !keys.has(key));
    };
    const [lost, gained] = [unmatched(olds, news), unmatched(news, olds)];
    const grid = lost.map((old) => gained.map((each) => this.forms(old, each, isMove)));
    const ofGained = gained.map((_, index) => best(grid.map((row) => row[index] ?? 'differs')));
    return best([worst(grid.map(best)), worst(ofGained)]);
  }
}

/** Whether one table takes the place of the other, as when a source is renamed or replaced by a copy. */
type IsMove = (before: Table, now: Table) => boolean;

function compareColumns(before: Table, old: string, now: Table, name: string, isMove: IsMove): Verdict {
  if (before.node && now.node?.kind === 'seed' && twinOf(now.node) === before.node)
    return compareSeedColumns(before.node, old, now.node, name);
  if (tableId(before) !== tableId(now) && !isMove(before, now)) return 'differs';
  // The warehouse's column may have been renamed.
  return old.toLowerCase() === name.toLowerCase() ? 'same' : 'may-differ';
}

// Puts work in order, in as few commands as what each waits for allows.
import { sameItems } from '../../../base/query';
import type { Node, Project, Script } from '../../../project/handles';
import type { ContentChange } from '../content/difference';

export interface SqlStep {
  readonly kind: 'sql';
  readonly title: string;
  readonly sql: string;
  readonly notes: readonly string[];
}

/** Something to know or to do by hand, for which there is no command. */
export interface NoteStep {
  readonly kind: 'note';
  readonly title: string;
  readonly notes: readonly string[];
}

export const sqlStep = (title: string, sql: string, notes: readonly string[] = []): SqlStep => ({
  kind: 'sql',
  title,
  sql,
  notes,
});

export function waitStep(name: string, { columns }: ContentChange): NoteStep {
  const gainsColumns = columns.some(({ what }) => what === 'added');
  return {
    kind: 'note',
    title: `Leave ${name} to its next scheduled run`,
    notes: [
      'A second run for one period may store its rows twice.',
      ...(gainsColumns ? ['A step that reads one of its new columns must wait until the table has it.'] : []),
    ],
  };
}

export interface ScriptStep {
  readonly kind: 'script';
  readonly script: Script;
  readonly notes: string[];
}

/** One `dbt build`, which orders its own nodes. */
interface Build {
  readonly kind: 'build';
  readonly project: Project;
  /** Undefined while it has only tables and views, which are built alike under any. */
  flags: readonly string[] | undefined;
  readonly nodes: Node[];
}

export type ScheduleEntry = Build | SqlStep | NoteStep | ScriptStep;

/** Each method takes the slots that its work waits for, and gives the slot that does it. */
export class Schedule {
  readonly slots: ScheduleEntry[] = [];
  private readonly closed = new Set<ScheduleEntry>();

  /** No more nodes join these, as is needed where dbt does not know that a node must wait for one of theirs. */
  close(slots: readonly ScheduleEntry[]): void {
    for (const slot of slots) this.closed.add(slot);
  }

  build(node: Node, flags: readonly string[] | undefined, awaited: readonly ScheduleEntry[]): ScheduleEntry {
    const fits = (slot: ScheduleEntry): slot is Build =>
      slot.kind === 'build' &&
      !this.closed.has(slot) &&
      slot.project === node.project &&
      (!flags || !slot.flags || sameItems(flags, slot.flags));
    const build =
      this.from(awaited).find(fits) ?? this.append<Build>({ kind: 'build', project: node.project, flags, nodes: [] });
    build.flags ??= flags;
    build.nodes.push(node);
    return build;
  }

  /** As early as it can be, so that its table can join a build that others have started. */
  add(step: SqlStep | NoteStep, awaited: readonly ScheduleEntry[]): ScheduleEntry {
    let place = this.placeOfLast(awaited) + 1;
    while (this.slots[place]?.kind === 'sql' || this.slots[place]?.kind === 'note') place++;
    this.slots.splice(place, 0, step);
    return step;
  }

  /** One run of a script loads all its tables, so `first` goes before a run that is planned already. */
  load(
    scripts: readonly Script[],
    awaited: readonly ScheduleEntry[],
    first: SqlStep | undefined,
    notesOn: (script: Script) => readonly string[],
  ): ScheduleEntry | undefined {
    const runs = scripts.map((script) => {
      const planned = this.from(awaited).find(
        (slot): slot is ScriptStep => slot.kind === 'script' && slot.script === script,
      );
      return planned ?? this.append<ScriptStep>({ kind: 'script', script, notes: [] });
    });
    for (const run of runs) run.notes.push(...notesOn(run.script));
    const firstRun = this.slots.findIndex((slot) => slot.kind === 'script' && runs.includes(slot));
    if (first && firstRun >= 0) this.slots.splice(firstRun, 0, first);
    return this.slots[this.placeOfLast(runs)];
  }

  private append<Added extends ScheduleEntry>(slot: Added): Added {
    this.slots.push(slot);
    return slot;
  }

  private placeOfLast(slots: readonly ScheduleEntry[]): number {
    return this.slots.findLastIndex((slot) => slots.includes(slot));
  }

  /** The last of the awaited slots, and all after it. */
  private from(awaited: readonly ScheduleEntry[]): ScheduleEntry[] {
    return this.slots.slice(Math.max(this.placeOfLast(awaited), 0));
  }
}

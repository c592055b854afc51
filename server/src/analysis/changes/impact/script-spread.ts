// Follows changes through the tables that scripts load.
import { query } from '../../../base/query';
import type { Node, Script } from '../../../project/handles';
import { scriptsOf } from '../../../project/scripts';
import type { Workspace } from '../../../project/workspace';
import { writesInAnyBranch } from '../../../semantic/date-branches';
import { readsIn, type ColumnReads } from '../../lineage/column-reads';
import { vertexOfTable } from '../../lineage/script-lineage';
import { isTable, tableGraphOf, type ScriptTable } from '../../lineage/table-graph';
import type { Vertex } from '../../lineage/vertex';
import { Meaning } from '../../terms/meaning';
import {
  anyOf,
  beginningIn,
  changesContent,
  differencesIn,
  merged,
  NO_CHANGE,
  sameChange,
  type ContentChange,
} from '../content/difference';
import { inheritedBy } from '../content/inheritance';
import {
  doubtAboutScript,
  givesContent,
  graphKeyOfWrite,
  incrementConditionsOf,
  tableEditsOf,
  type TableEdit,
} from '../content/script-change';
import { editAt } from '../edit';
import { historyOfTable, type HistoryAtRisk } from './history';
import type { Affected } from './impact';
import { formerTableOf, isRebuiltByScripts, isTemporary, loadersOf } from './script-tables';
import { reason, reasonsInContent, verdictOf, type ImpactVerdict } from './verdict';

/** Of each statement, under its target's key in the graph. */
const readsOfScript = query(
  (script: Script): readonly { key: string; reads: ColumnReads }[] =>
    writesInAnyBranch(script)
      .filter((write) => givesContent(write) && write.reads.length > 0)
      .map((write) => ({
        key: graphKeyOfWrite(write),
        reads: readsIn(new Meaning(write, { omitted: incrementConditionsOf(write) })),
      })),
  { retain: true },
);

/** A load's own bookkeeping goes round, and soon has nothing more to add. */
const MOST_VISITS = 20;

/** What scripts change in the tables of dbt sources. */
export type SourceChanges = ReadonlyMap<Node, ContentChange>;

export const sameSourceChanges = (a: SourceChanges, b: SourceChanges): boolean =>
  a.size === b.size && [...a].every(([source, change]) => sameChange(change, b.get(source) ?? NO_CHANGE));

export class ScriptSpread {
  private readonly changes = new Map<ScriptTable, ContentChange>();
  private readonly edits = new Map<ScriptTable, TableEdit>();
  private readonly newTables = new Map<ScriptTable, Script>();

  constructor(
    private readonly workspace: Workspace,
    private readonly changeOfNode: (node: Node) => ContentChange | undefined,
  ) {
    if (scriptsOf(workspace).length === 0) return;
    this.startFromEdits();
    const { tablesAfter } = tableGraphOf(workspace);
    const afterNodes = [...tablesAfter].flatMap(([node, tables]) => (changeOfNode(node) ? tables : []));
    const waiting = [...afterNodes, ...[...this.changes.keys()].flatMap(childTablesOf)];
    const visits = new Map<ScriptTable, number>();
    for (const table of waiting) {
      visits.set(table, (visits.get(table) ?? 0) + 1);
      if ((visits.get(table) ?? 0) <= MOST_VISITS && this.inherit(table)) waiting.push(...childTablesOf(table));
    }
  }

  /** The dbt sources that name a changed table. */
  changedSources(): SourceChanges {
    const sources = new Map<Node, ContentChange>();
    for (const [table, change] of this.changes) {
      if (!changesContent(change) || this.newTables.has(table)) continue;
      for (const child of table.children) if (!isTable(child)) sources.set(child, { ...change, increment: undefined });
    }
    return sources;
  }

  /** Temporary tables are left out. */
  affected(): Affected[] {
    return [...this.changes].flatMap(([table, change]) => {
      const verdict = isTemporary(table) ? undefined : this.verdictOn(table, change);
      return verdict ? { ...verdict, vertex: table, change } : [];
    });
  }

  private verdictOn(table: ScriptTable, change: ContentChange): ImpactVerdict | undefined {
    const creator = this.newTables.get(table);
    if (creator)
      return { action: 'run', reasons: [reason(beginningIn(creator, { kind: 'whole' }), 'Its load is new.', false)] };
    const edit = this.edits.get(table);
    const isRebuilt = isRebuiltByScripts(table);
    const keepsRows = !isRebuilt && !(edit?.isAppliedInPlace && edit.change === change);
    const reasons = reasonsInContent(change, { keepsRows, onRemoval: isRebuilt ? 'dropped' : 'stays' });
    // The edit may have taken away what shows that the stored rows are a history.
    const formerHistory = (): HistoryAtRisk | undefined => {
      const former = edit && formerTableOf(table);
      return former && !isRebuiltByScripts(former) ? historyOfTable(former) : undefined;
    };
    const history = isRebuilt && edit?.isNewlyCleared ? formerHistory() : undefined;
    if (!edit || !history) return verdictOf(reasons, () => historyOfTable(table) ?? formerHistory());
    const clearing = reason(beginningIn(edit.script, { kind: 'whole' }), 'Each run now starts it afresh.', true);
    return { action: 'migrate', reasons: [clearing, ...reasons], history, endangersHistory: 'replaced' };
  }

  private startFromEdits(): void {
    const graph = tableGraphOf(this.workspace);
    for (const edit of tableEditsOf(this.workspace)) {
      const { key, script, isFilled, wasFilled, isNewlyCleared, change } = edit;
      const table = script.workspace === this.workspace ? graph.find(script, key) : graph.tables.get(`table.${key}`);
      if (!table || !isTable(table) || (differencesIn(change).length === 0 && !isNewlyCleared)) continue;
      const loaders = loadersOf(table);
      if (loaders.length === 0) continue;
      const isNew = isFilled && !wasFilled && loaders.every((loader) => editAt(this.workspace, loader.path));
      if (isNew) this.newTables.set(table, script);
      this.edits.set(table, edit);
      this.changes.set(table, isNew ? { ...NO_CHANGE, rows: beginningIn(script, { kind: 'whole' }) } : change);
    }
  }

  private changeOf(vertex: Vertex | undefined): ContentChange | undefined {
    return vertex && (isTable(vertex) ? this.changes.get(vertex) : this.changeOfNode(vertex));
  }

  /** Gives whether the table's change has grown. */
  private inherit(table: ScriptTable): boolean {
    const graph = tableGraphOf(this.workspace);
    const changes = [...table.parents].flatMap((parent) => this.changeOf(parent) ?? []);
    const inherited = [...table.writers].flatMap((script) =>
      readsOfScript(script)
        .filter(({ key }) => graph.find(script, key) === table)
        .map(({ reads }) =>
          inheritedBy(reads, {
            changeOf: (read) => {
              const vertex = vertexOfTable(read);
              return vertex === table ? undefined : this.changeOf(vertex);
            },
            changes,
            doubt: doubtAboutScript,
          }),
        ),
    );
    const known = this.changes.get(table) ?? NO_CHANGE;
    // A table that each run fills anew holds that run's increment.
    const staged = [...table.parents]
      .filter(isTable)
      .filter((parent) => this.changes.get(parent)?.increment && isRebuiltByScripts(parent));
    const increment = anyOf(staged.map((parent) => this.changes.get(parent)?.increment));
    const grown = merged([known, ...inherited, { ...NO_CHANGE, increment }]);
    if (sameChange(grown, known)) return false;
    this.changes.set(table, grown);
    return true;
  }
}

const childTablesOf = (table: ScriptTable): ScriptTable[] => [...table.children].filter(isTable);

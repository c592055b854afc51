// What must be done about a model, a seed or a snapshot.
import { nameList } from '../../../base/word-list';
import { wordSet } from '../../../base/word-set';
import { configOf, materializationOf } from '../../../compile/config';
import { relationOf } from '../../../compile/relation';
import { firstBatch } from '../../../plan/batch';
import { refreshOf } from '../../../plan/refresh';
import { columnChangeOutcomesOf } from '../../../plan/tolerance';
import type { Node } from '../../../project/handles';
import { effectOf } from '../../../semantic/effect';
import { columnChangeOf } from '../column-change';
import { anyOf, beginningIn, changesContent, type ContentChange } from '../content/difference';
import { rendersAnew } from '../content/query-change';
import { nextLoadOf } from '../next-load';
import { builderOfStoredTable, hasMoved, isAlwaysRefreshed, RELATION_KEYS } from '../stored-table';
import { twinOf } from '../twins';
import { configReasonsOf, freshStartReasons, keysToldBy } from './config-reasons';
import { historyOfNode, isNeverRebuilt, type HistoryAtRisk } from './history';
import { accumulates } from './own-rows';
import { snapshotChangesOf } from './snapshot-settings';
import { formerOccupantOf, loadsIntoStandingTable } from './takeover';
import { reason, reasonsInContent, shownName, verdictOf, type Reason, type ImpactVerdict } from './verdict';

function onRemovalIn(node: Node): 'dropped' | 'stays' | 'fails' {
  if (node.kind === 'snapshot') return 'stays';
  const outcomes = columnChangeOutcomesOf(node);
  if (outcomes?.removed !== 'absorbed') return 'fails';
  return outcomes.policy === 'sync_all_columns' ? 'dropped' : 'stays';
}

/** An ordinary run passes, and takes a column's stored values with it. That harms only a history. */
function droppingReason(node: Node, { columns }: ContentChange): Reason | undefined {
  const removed = columns.filter(({ what, doubt }) => what === 'removed' && doubt === undefined);
  const difference = anyOf(removed);
  if (!difference || !builderOfStoredTable(node) || onRemovalIn(node) !== 'dropped') return undefined;
  return reason(difference, `The next run drops the stored values of ${nameList(removed.map(shownName))}.`, true);
}

/** dbt's own materializations that replace what they built, and a project's versions of them. */
const REPLACED = wordSet('table view external');

/** An ordinary run of these goes on with the stored definition. */
const DEFINED_ONCE = wordSet('materialized_view dynamic_table streaming_table');

function contentReasons(node: Node, twin: Node, change: ContentChange, compares: boolean): Reason[] {
  const materialization = materializationOf(node) ?? '';
  const keepsRelation = !compares || (!hasMoved(node, twin) && materialization === materializationOf(twin));
  const afresh = reasonsInContent(change, { keepsRows: false, onRemoval: 'dropped', isData: node.kind === 'seed' });
  const outlasting = (text: string, doubt?: string): Reason[] => {
    const difference = anyOf(afresh);
    return difference ? [reason({ ...difference, doubt: doubt ?? difference.doubt }, text, true), ...afresh] : [];
  };
  const isReshaped = change.columns.some(({ what }) => what !== 'changed');
  if (builderOfStoredTable(node)) {
    const isOverwritten = effectOf(node) === 'replace-table' && !isReshaped;
    return isOverwritten ? afresh : reasonsInContent(change, { keepsRows: true, onRemoval: onRemovalIn(node) });
  }
  if (keepsRelation && changesContent(change) && accumulates(node) && accumulates(twin))
    return reasonsInContent(change, { keepsRows: true, onRemoval: 'fails' });
  if (!keepsRelation || REPLACED.has(materialization) || isAlwaysRefreshed(node)) return afresh;
  if (node.kind === 'seed') return isReshaped ? outlasting('dbt seed loads into the stored columns.') : afresh;
  if (DEFINED_ONCE.has(materialization))
    return rendersAnew(node) || isReshaped ? outlasting('An ordinary run keeps its stored definition.') : afresh;
  const doubt = `It is not known what the materialization ${materialization || 'of this model'} keeps from run to run.`;
  return changesContent(change) ? outlasting('Stored rows may keep the old logic.', doubt) : afresh;
}

function orderReasons(node: Node, change: ContentChange): Reason[] {
  const { lists, added = [], removed = [] } = columnChangeOf(node) ?? {};
  const whole = beginningIn(node, { kind: 'whole' });
  if (nextLoadOf(node)?.misplaced.length)
    return [reason(whole, 'Its insert goes by position, and its columns have moved.', true)];
  const isReordered = lists && added.length + removed.length === 0 && !changesContent(change);
  return isReordered && !builderOfStoredTable(node) ? [reason(whole, 'Its columns change their order.', false)] : [];
}

/** A backfill goes over a microbatch's rows in its stored table, which `full_refresh: false` allows. */
export function canBackfill(node: Node, { rows, columns }: ContentChange): boolean {
  if (effectOf(node) !== 'microbatch' || configReasonsOf(node).some(({ outlastsRun }) => outlastsRun)) return false;
  if (formerOccupantOf(node)) return false;
  const { policy = 'ignore', removed } = columnChangeOutcomesOf(node) ?? {};
  const fits = ({ what }: ContentChange['columns'][number]): boolean =>
    what === 'changed' ||
    (what === 'added' && policy !== 'ignore' && policy !== 'fail') ||
    (what === 'removed' && removed === 'absorbed');
  // A merge by key leaves the rows that the new logic no longer gives.
  const clearsPeriods = refreshOf(node).method.startsWith('replace-');
  const startOf = (each: Node | undefined) => each && firstBatch(configOf(each))?.start.getTime();
  const coversStoredRows = (startOf(node) ?? Infinity) <= (startOf(twinOf(node)) ?? -Infinity);
  return coversStoredRows && columns.every(fits) && (!rows || clearsPeriods);
}

function historyOfOccupant(occupant: Node, successor: Node): HistoryAtRisk | undefined {
  const history = historyOfNode(occupant, isNeverRebuilt(occupant));
  if (history) return { ...history, loss: `the history of ${occupant.name}` };
  // No flag makes dbt replace a snapshot's table.
  return successor.kind === 'snapshot' ? { loss: `the rows of ${occupant.name}`, evidence: 'declared' } : undefined;
}

/** dbt goes on loading whichever table stands under a node's name, or else replaces it. */
function verdictOnTakeover(node: Node, reasons: readonly Reason[]): ImpactVerdict | undefined {
  const occupant = formerOccupantOf(node);
  if (!occupant) return undefined;
  const twin = twinOf(node);
  const loadsIntoIt = loadsIntoStandingTable(node);
  const history = (twin && historyOfNode(twin, isNeverRebuilt(twin))) ?? historyOfOccupant(occupant, node);
  if (!loadsIntoIt && !history) return undefined;
  const addsToIt = loadsIntoIt && node.kind !== 'seed';
  const harm = addsToIt ? 'add to them' : 'replace them';
  const text = `${relationOf(node).text} holds the rows of ${occupant.name}, and the next run would ${harm}.`;
  const all = [reason(beginningIn(node, { kind: 'config', keys: RELATION_KEYS }), text, true), ...reasons];
  if (!history) return { action: 'full-refresh', reasons: all };
  return { action: 'migrate', reasons: all, history, endangersHistory: addsToIt ? 'misread' : 'replaced' };
}

/** `compares` is false for a node that no edit has a part in, and whose parents keep their columns. */
export function verdictOnNode(
  node: Node,
  change: ContentChange,
  more: readonly Reason[],
  compares: boolean,
): ImpactVerdict | undefined {
  const twin = twinOf(node);
  if (!twin) {
    const reasons = [reason(beginningIn(node, { kind: 'whole' }), 'It is new.', false)];
    return verdictOnTakeover(node, reasons) ?? { action: 'run', reasons };
  }
  const ofConfig = compares ? configReasonsOf(node) : [];
  // A reason that names a setting says more than one about the rows or the columns that it changes.
  const told = keysToldBy(ofConfig.filter(({ outlastsRun }) => outlastsRun));
  const isTold = ({ origins }: Reason): boolean =>
    origins.every(
      ({ owner, part }) => owner === node && part.kind === 'config' && part.keys.some((key) => told.has(key)),
    );
  const ofContent = contentReasons(node, twin, change, compares).filter((each) => !isTold(each));
  const reasons = [...ofConfig, ...ofContent, ...(compares ? orderReasons(node, change) : []), ...more];

  const freshStart = compares ? freshStartReasons(node, twin) : [];
  const takeover = compares ? verdictOnTakeover(node, [...freshStart, ...reasons]) : undefined;
  if (takeover) return takeover;
  const history =
    freshStart.length > 0 && !builderOfStoredTable(node) ? historyOfNode(twin, isNeverRebuilt(twin)) : undefined;
  if (history) {
    const lasting = freshStart.map((each) => ({ ...each, outlastsRun: true }));
    const endangersHistory = hasMoved(node, twin) ? 'restarted' : 'replaced';
    return { action: 'migrate', reasons: [...lasting, ...reasons], history, endangersHistory };
  }
  // A node that only reads other rows is as it was, and asking it spares lowering the baseline's ancestors.
  const loader = compares || change.columns.length > 0 ? twin : node;
  const storedHistory = () => historyOfNode(loader, isNeverRebuilt(node) && !canBackfill(node, change));
  const verdict = verdictOf([...freshStart, ...reasons], storedHistory);
  const dropping = verdict?.action === 'run' ? droppingReason(node, change) : undefined;
  const dropped = dropping && storedHistory();
  if (verdict && dropped)
    return {
      action: 'migrate',
      reasons: [dropping, ...verdict.reasons],
      history: dropped,
      endangersHistory: 'misread',
    };
  const isMisread = node.kind === 'snapshot' && compares && snapshotChangesOf(node, twin).length > 0;
  return verdict && isMisread ? { ...verdict, endangersHistory: 'misread' } : verdict;
}

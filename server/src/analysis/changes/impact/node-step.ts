// What the edits mean for one node, given what they mean for its parents.
import { isEphemeral, materializationOf } from '../../../compile/config';
import { parentsOf } from '../../../compile/graph';
import type { Node } from '../../../project/handles';
import type { Table } from '../../../semantic/table';
import { isRebuilt } from '../../hashes/writes';
import { columnReadsOf } from '../../lineage/column-reads';
import { columnChangeOf } from '../column-change';
import { changeBesideQueryOf, isFinishedFrom } from '../content/config-change';
import {
  anyOf,
  beginningIn,
  changesContent,
  differencesIn,
  inDoubt,
  merged,
  NO_CHANGE,
  type ContentChange,
  type Difference,
} from '../content/difference';
import { doubtAbout } from '../content/hidden-edits';
import { inheritedBy } from '../content/inheritance';
import { queryChangeOf, rendersAnew } from '../content/query-change';
import { missesEditedRows } from '../content/seed-slice';
import { withoutMovedLogic } from '../content/through-parents';
import { hasMoved, isView, RELATION_KEYS } from '../stored-table';
import { twinOf } from '../twins';
import { verdictOnNode } from './node-verdict';
import { doublingAfterRebuild, remadeBy } from './rebuild-effects';
import { isBare, mayName } from './typed-reads';
import { reason, type Reason, type ImpactVerdict } from './verdict';

/** What a node's children need to know of it. */
export interface NodeOutcome {
  readonly change: ContentChange;
  /** The columns that its rebuild gives the time of that run. */
  readonly restamped: ContentChange;
  /** Its list of columns, or what a `ref` to it means, has changed. The same text may mean something else to a child. */
  readonly reshaping: Difference | undefined;
  /** A view that reads it must be made again, to read what it should. */
  readonly repointing: Difference | undefined;
}

/** For a node that was not edited itself. */
function blamedOn({ origins }: Difference, parents: readonly NodeOutcome[], change: ContentChange): ContentChange {
  const inParents = new Map(parents.flatMap((parent) => parent.change.columns).map((column) => [column.key, column]));
  return {
    rows: change.rows && { ...change.rows, origins },
    columns: change.columns.map((column) => ({ ...column, origins: inParents.get(column.key)?.origins ?? origins })),
    increment: change.increment && { ...change.increment, origins },
  };
}

export interface StepInputs {
  readonly node: Node;
  /** An edited file has a part in it. */
  readonly isTouched: boolean;
  /** What scripts change in a source's table. */
  readonly loaded: ContentChange | undefined;
  /** Those that it reads by a typed name. */
  readonly typedParents: readonly Node[];
  /** Of an ancestor. Undefined where the edits mean nothing to its readers. */
  readonly outcomeOf: (ancestor: Node) => NodeOutcome | undefined;
}

export interface NodeStep {
  readonly change: ContentChange;
  readonly verdict: ImpactVerdict | undefined;
  readonly outcome: NodeOutcome | undefined;
}

export const parentOutcomesOf = ({ node, typedParents, outcomeOf }: StepInputs): NodeOutcome[] =>
  [...parentsOf(node), ...typedParents].flatMap((parent) => outcomeOf(parent) ?? []);

export function stepFrom(inputs: StepInputs): NodeStep {
  const { node, isTouched, loaded } = inputs;
  const parents = parentOutcomesOf(inputs);
  const reshaping = anyOf(parents.map((parent) => parent.reshaping));
  const compares = isTouched || reshaping !== undefined;
  const isRewritten = isTouched && rendersAnew(node);
  const change = merged([
    changeOfQuery(inputs, parents, isRewritten, reshaping),
    isTouched ? changeBesideQueryOf(node) : NO_CHANGE,
    inheritedByHooks(inputs),
    loaded ?? NO_CHANGE,
  ]);
  const restamped = inherited(inputs, parents, 'restamped');
  const repointing = repointingOf(node, parents, isRewritten);
  const more = [...repointed(node, repointing, change), ...doublingAfterRebuild(node, restamped)];
  const hasTable = node.kind !== 'source' && !isEphemeral(node);
  const isInQuestion = compares || differencesIn(change).length + more.length > 0;
  const verdict = hasTable && isInQuestion ? verdictOnNode(node, change, more, compares) : undefined;

  const remade = remadeBy(node, verdict, restamped);
  const move = isTouched ? moveOf(node) : undefined;
  const outcome = {
    change: { ...merged([change, remade.renumbered]), increment: undefined },
    restamped: remade.restamped,
    reshaping: compares ? reshapingOf(node, change, reshaping) : undefined,
    repointing: isEphemeral(node) ? repointing : move,
  };
  const concernsReaders =
    changesContent(outcome.change) || changesContent(outcome.restamped) || outcome.reshaping || outcome.repointing;
  return { change, verdict, outcome: concernsReaders ? outcome : undefined };
}

function changeOfQuery(
  inputs: StepInputs,
  parents: readonly NodeOutcome[],
  isRewritten: boolean,
  reshaping: Difference | undefined,
): ContentChange {
  const { node, typedParents, outcomeOf } = inputs;
  const fromParents = inherited(inputs, parents, 'change');
  if (!isRewritten && !reshaping) return fromParents;
  const own = reshaping && !isRewritten ? blamedOn(reshaping, parents, queryChangeOf(node)) : queryChangeOf(node);
  const change = merged([own, fromParents]);
  // Logic is not followed through a typed name, which would look the same in both versions.
  if (!changesContent(own) || typedParents.some(outcomeOf)) return change;
  const mayHaveMovedLogic = (isRewritten && parents.length > 0) || readsOtherParents(node);
  return mayHaveMovedLogic ? withoutWhatParentsExplain(inputs, change) : change;
}

function withoutWhatParentsExplain({ node, outcomeOf }: StepInputs, change: ContentChange): ContentChange {
  const hasChanged = (ancestor: Node): boolean => changesContent(outcomeOf(ancestor)?.change ?? NO_CHANGE);
  const left = withoutMovedLogic(node, change, hasChanged);
  // A parent that takes another's place, as a model's next version does, may give what that one gave.
  const newcomers = newParentsOf(node).filter((parent) => isRebuilt(parent) && !hasChanged(parent));
  if (!changesContent(left) || newcomers.length === 0) return left;
  return withoutMovedLogic(node, left, (ancestor) => newcomers.includes(ancestor) || hasChanged(ancestor));
}

/** What a hook reads is not followed by column. */
function inheritedByHooks({ node, outcomeOf }: StepInputs): ContentChange {
  const read = parentsOf(node).flatMap((parent) => {
    const change = outcomeOf(parent)?.change;
    return change && changesContent(change) && isFinishedFrom(node, parent) ? differencesIn(change) : [];
  });
  const difference = anyOf(read);
  const doubt = `A hook that changes the rows of ${node.name} reads a table that has changed.`;
  return { ...NO_CHANGE, rows: difference && { ...difference, doubt } };
}

type Part = 'change' | 'restamped';

function changeOfTable(
  { node, typedParents, outcomeOf }: StepInputs,
  table: Table,
  part: Part,
): ContentChange | undefined {
  const parent = table.node;
  if (parent) {
    const change = outcomeOf(parent)?.[part];
    return change && parent.kind === 'seed' && isSpared(node, parent, change) ? undefined : change;
  }
  const changes = typedParents.filter((each) => mayName(table, each)).flatMap((each) => outcomeOf(each)?.[part] ?? []);
  if (changes.length === 0) return undefined;
  const doubt = `${node.name} names ${table.name} with no schema, so the search path decides which table that is.`;
  return isBare(table) ? inDoubt(merged(changes), doubt) : merged(changes);
}

function inherited(inputs: StepInputs, parents: readonly NodeOutcome[], part: Part): ContentChange {
  const changes = parents.map((parent) => parent[part]).filter(changesContent);
  if (changes.length === 0) return NO_CHANGE;
  const reads = columnReadsOf(inputs.node);
  return inheritedBy(part === 'change' ? reads : { ...reads, unknown: [] }, {
    changeOf: (table) => changeOfTable(inputs, table, part),
    changes,
    doubt: () => doubtAbout(inputs.node),
  });
}

/** A stored view goes on naming the tables and columns that it was made with, though it would give the same without. */
function repointingOf(node: Node, parents: readonly NodeOutcome[], isRewritten: boolean): Difference | undefined {
  const namesOthers = isRewritten && (changesContent(queryChangeOf(node)) || losesColumns(parents));
  const own = namesOthers ? beginningIn(node, { kind: 'whole' }) : undefined;
  return anyOf([own, ...parents.map((parent) => parent.repointing)]);
}

const isSpared = (reader: Node, seed: Node, { columns }: ContentChange): boolean =>
  columns.every(({ what }) => what === 'changed') && missesEditedRows(reader, seed);

const losesColumns = (parents: readonly NodeOutcome[]): boolean =>
  parents.some(({ change }) => change.columns.some(({ what }) => what === 'removed'));

function formerParentIdsOf(node: Node): Set<string> {
  const twin = twinOf(node);
  return new Set(twin && parentsOf(twin).map(({ id }) => id));
}

function newParentsOf(node: Node): Node[] {
  const formerIds = formerParentIdsOf(node);
  return parentsOf(node).filter(({ id }) => !formerIds.has(id));
}

const readsOtherParents = (node: Node): boolean =>
  parentsOf(node).length !== formerParentIdsOf(node).size || newParentsOf(node).length > 0;

function moveOf(node: Node): Difference | undefined {
  const twin = twinOf(node);
  const isMoved = twin && (hasMoved(node, twin) || isEphemeral(node) !== isEphemeral(twin));
  return isMoved ? beginningIn(node, { kind: 'config', keys: [...RELATION_KEYS, 'materialized'] }) : undefined;
}

function reshapingOf(node: Node, change: ContentChange, inherited: Difference | undefined): Difference | undefined {
  const twin = twinOf(node);
  const whole = inherited ?? beginningIn(node, { kind: 'whole' });
  if (!twin || node.latestVersion !== twin.latestVersion) return whole;
  const reshaped = anyOf(change.columns.filter(({ what }) => what !== 'changed'));
  // Asking for the order lowers both versions, which most nodes are spared.
  const mayBeReordered = node.kind === 'seed' || inherited !== undefined || rendersAnew(node);
  return reshaped ?? (mayBeReordered && columnChangeOf(node) ? whole : undefined);
}

function repointed(node: Node, repointing: Difference | undefined, change: ContentChange): Reason[] {
  if (!repointing || changesContent(change) || !isView(node)) return [];
  return [
    reason(
      repointing,
      'It gives what it did, but the stored view names the old tables or columns.',
      materializationOf(node) !== 'view',
    ),
  ];
}

// What dbt's tests say of an input's rows. Most projects put them on a staging view, and not on the source behind it.
import { acceptedValuesOf } from '../../analysis/accepted-values';
import { testedKeysOf } from '../../analysis/keys/declared-keys';
import { reachable } from '../../base/reachable';
import type { Node } from '../../project/handles';
import { columnNamed, declaredNotNullOf } from '../../semantic/declared-columns';
import { definitionOf, type Value } from '../../semantic/follow';
import { NEVER_NULL } from '../../semantic/nullability';
import type { Relation } from '../../semantic/relation';
import { relationsUnder } from '../../semantic/walk';
import type { Survey } from './survey';
import type { Slot } from './world';

/** None of these makes one row of several. */
const KEEPS_ROWS_APART: readonly Relation['kind'][] = ['scan', 'derived', 'join', 'filter', 'project', 'sort'];

export function applyDataTests(survey: Survey): void {
  for (const { table, columns } of survey.inputs.values())
    if (table.node)
      applyAcceptedValues(table.node, (name) => columnNamed(columns, name)?.slots.find(({ path }) => !path.length));

  for (const [view, { query }] of survey.views) {
    if (!query) continue;
    const slotNamed = (name: string): Slot | undefined => slotCopiedBy(survey, columnNamed(query.columns.list, name));
    applyAcceptedValues(view, slotNamed);
    for (const slot of [...declaredNotNullOf(view)].map(slotNamed)) if (slot) slot.column.nullability = NEVER_NULL;
    for (const names of testedKeysOf(view)) addKey(survey, query, names.map(slotNamed));
  }
}

function applyAcceptedValues(node: Node, slotNamed: (name: string) => Slot | undefined): void {
  for (const [name, values] of acceptedValuesOf(node)) {
    const slot = slotNamed(name);
    if (slot) slot.accepted = values;
  }
}

function slotCopiedBy(survey: Survey, value: Value | undefined): Slot | undefined {
  const definition = value && definitionOf(value);
  if (definition?.kind === 'cast') return slotCopiedBy(survey, definition.operand);
  if (definition?.kind !== 'stored' || survey.isTarget(definition.table)) return undefined;
  const [inView] = survey.partsOf(definition);
  return inView ? slotCopiedBy(survey, inView) : survey.slotOf(definition, []);
}

/** A view that picks one row for each key, or that compares the input's rows, may be all that makes the key unique. */
function addKey(survey: Survey, query: Relation, parts: readonly (Slot | undefined)[]): void {
  const input = parts[0]?.input;
  const key = parts.flatMap((slot) => (slot && slot.input === input ? slot : []));
  if (!input || input.hasDeclaredKey || key.length < parts.length) return;
  const relations = relationsThroughViews(survey, query);
  const scans = relations.filter((each) => each.kind === 'scan' && survey.inputOf(each.table) === input);
  if (scans.length === 1 && relations.every(({ kind }) => KEEPS_ROWS_APART.includes(kind))) input.keys.push(key);
}

function relationsThroughViews(survey: Survey, query: Relation): Relation[] {
  const viewsReadBy = (relation: Relation): Relation[] => {
    const view = relation.kind === 'scan' && relation.table.node && survey.views.get(relation.table.node)?.query;
    return view ? [view] : [];
  };
  const queries = reachable([query], (each) => [...relationsUnder([each])].flatMap(viewsReadBy));
  return [...relationsUnder([...queries])];
}

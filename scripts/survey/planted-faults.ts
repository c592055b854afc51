// Each place of a model where one edit makes a fault. It asks nothing of the rules, so their doubts count as misses.
import type { TextEdit } from '../../server/src/base/edit';
import { encloses } from '../../server/src/base/source-file';
import { isEphemeral } from '../../server/src/compile/config';
import { strictnessOf } from '../../server/src/dialects/strictness';
import { after } from '../../server/src/lint/fix-in';
import { declarationOf } from '../../server/src/project/declaration';
import { columnNamed } from '../../server/src/semantic/declared-columns';
import type { ColumnRef, Expr } from '../../server/src/semantic/expr';
import type { Lowered } from '../../server/src/semantic/lower/lower';
import type { Project, Relation } from '../../server/src/semantic/relation';
import { findIn, relationsUnder } from '../../server/src/semantic/walk';

export interface Fault {
  readonly name: string;
  readonly rule: string;
  /** In the compiled SQL. Each alone makes the fault. */
  readonly editsIn: (lowered: Lowered) => TextEdit[];
  /** Added to the model both before and after the edit. */
  readonly suffix?: string;
}

const isQualified = ({ start, nameSpan }: ColumnRef): boolean => start < nameSpan.start;

const relationsOf = ({ projects }: Lowered): Relation[] => [...relationsUnder(projects)];

function misspellings({ references, projects, sql }: Lowered): TextEdit[] {
  const seesOnlyKnownColumns = (reference: ColumnRef): boolean =>
    isQualified(reference) ||
    projects.every((project) => !encloses(project, reference) || project.sources.every(({ columns }) => !columns.gap));
  const isBareWord = ({ nameSpan }: ColumnRef): boolean =>
    /^[a-z]\w*$/i.test(sql.sql.slice(nameSpan.start, nameSpan.end));
  return references
    .filter((each) => each.source && !each.source.columns.gap && isBareWord(each) && seesOnlyKnownColumns(each))
    .map(({ nameSpan }) => after(nameSpan, 'qz'));
}

function lostQualifiers({ references, projects, sql }: Lowered): TextEdit[] {
  if (!strictnessOf(sql.dialect).ambiguousNames) return [];
  const isShared = (project: Project, { source, column }: ColumnRef): boolean => {
    const holders = project.sources.filter(({ columns }) => !columns.gap && columns.listed(column.key));
    return source !== undefined && holders.includes(source) && holders.length > 1;
  };
  // USING and NATURAL give references of their own, with no qualifier.
  const isJoinedByName = (project: Project, { column }: ColumnRef): boolean =>
    references.some((each) => encloses(project, each) && !isQualified(each) && each.column.key === column.key);
  return projects.flatMap((project) =>
    references
      .filter((each) => isQualified(each) && project.items.some((item) => encloses(item, each)))
      .filter((each) => isShared(project, each) && !isJoinedByName(project, each))
      .map(({ start, nameSpan }) => ({ start, end: nameSpan.start, text: '' })),
  );
}

/** Through the position or the alias that a key may be. */
const namesReadBy = (expr: Expr): string[] =>
  findIn(expr, 'column').flatMap(({ source, column }) =>
    !source && column.kind === 'computed' ? namesReadBy(column.expr) : column.key,
  );

function lostGroupKeys(lowered: Lowered): TextEdit[] {
  if (!strictnessOf(lowered.sql.dialect).ungroupedColumns) return [];
  return relationsOf(lowered).flatMap((relation) => {
    if (relation.kind !== 'aggregate' || relation.isByAll) return [];
    const { groups, start } = relation;
    const items = lowered.projects.find((project) => project.start === start)?.columns.list ?? [];
    const isSelected = ({ source, column }: ColumnRef): boolean =>
      items.some((item) =>
        source
          ? item.kind === 'computed' && item.expr.kind === 'column' && item.expr.column === column
          : item === column,
      );
    return groups.flatMap((key, index) => {
      const previous = groups[index - 1];
      if (!previous || key.kind !== 'column' || !isSelected(key)) return [];
      const stillGrouped = groups.filter((other) => other !== key).flatMap(namesReadBy);
      const isNeeded = namesReadBy(key).some((name) => !stillGrouped.includes(name));
      return isNeeded ? { start: previous.end, end: key.end, text: '' } : [];
    });
  });
}

const afterSelectList = ({ items }: Project, text: string): TextEdit[] =>
  items.slice(-1).map((item) => after(item, text));

function widerArms({ setOperations }: Lowered): TextEdit[] {
  return setOperations.flatMap(({ arms, byName }) => {
    const known = arms.filter(({ columns }) => !columns.gap);
    if (byName || known.length < 2) return [];
    return known.flatMap((arm) => (arm.kind === 'project' ? afterSelectList(arm, ', 1 as planted') : []));
  });
}

/** Few projects enforce contracts, so one is enforced on each model whose properties list exactly its columns. */
const ENFORCE_CONTRACT = "\n{{ config(contract={'enforced': true}) }}";

function undeclaredColumns({ sql: { node }, query }: Lowered): TextEdit[] {
  if (!node || isEphemeral(node) || query?.kind !== 'project' || query.columns.gap) return [];
  const declared = declarationOf(node).columns;
  const selected = query.columns.list;
  const isDocumented = declared.length === selected.length && selected.every(({ name }) => columnNamed(declared, name));
  return isDocumented ? afterSelectList(query, ', 1 as planted') : [];
}

function strayCommas({ sql, projects }: Lowered): TextEdit[] {
  if (strictnessOf(sql.dialect).slips.includes('comma after select list'))
    return projects.flatMap((project) => afterSelectList(project, ','));
  return projects.flatMap(({ items }) => items.slice(0, -1).map((item) => after(item, ',')));
}

function secondWheres(lowered: Lowered): TextEdit[] {
  const { sql } = lowered.sql;
  // A condition's span leaves out the brackets around its ends.
  const endsClause = ({ end }: Relation): boolean => !/^\s*\)/.test(sql.slice(end, end + 200));
  return relationsOf(lowered)
    .filter((relation) => relation.kind === 'filter' && relation.clause === 'where' && endsClause(relation))
    .map((filter) => after(filter, ' where 1 = 1'));
}

export const FAULTS: readonly Fault[] = [
  { name: 'A misspelt column', rule: 'unknown-column', editsIn: misspellings },
  { name: 'A lost qualifier', rule: 'ambiguous-column', editsIn: lostQualifiers },
  { name: 'A lost GROUP BY key', rule: 'ungrouped-column', editsIn: lostGroupKeys },
  { name: 'A wider arm', rule: 'union-width', editsIn: widerArms },
  { name: 'An undeclared column', rule: 'contract-mismatch', editsIn: undeclaredColumns, suffix: ENFORCE_CONTRACT },
  { name: 'A stray comma', rule: 'syntax-error', editsIn: strayCommas },
  { name: 'A second WHERE', rule: 'syntax-error', editsIn: secondWheres },
];

import type { Dialect } from '../dialects/dialect';
import { scopingOf } from '../dialects/scoping';
import { dottedName, rangeNameOf } from './names';
import type { Cte, TableName } from './tree';
import { forEachChild, type SqlNode } from './walk';

/** The tables in every FROM clause at or below a node, less the CTEs and the target of a change. */
export function tablesReadBy(root: SqlNode, dialect: Dialect): TableName[] {
  const { syntax } = dialect;
  const { implicitRecursion, ctesSeeLaterOnes } = scopingOf(dialect);
  const tables: TableName[] = [];
  /** How many CTEs in scope have each name. */
  const ctes = new Map<string, number>();
  const declare = ({ name }: Cte, change: number): void => {
    const key = name.name.toLowerCase();
    ctes.set(key, (ctes.get(key) ?? 0) + change);
  };
  const aliases: string[] = [];

  function visit(node: SqlNode): void {
    if (node.kind === 'source') {
      if (node.relation.kind === 'table' && isTable(node.relation)) tables.push(node.relation);
      const alias = syntax.impliedUnnest ? rangeNameOf(node) : undefined;
      if (alias !== undefined) aliases.push(alias);
    }
    const aliasCount = aliases.length;
    if ('ctes' in node) visitWithCtes(node);
    else if (node.kind === 'select') {
      // The select list sees the aliases of the FROM clause.
      node.from.forEach(visit);
      forEachChild(node, (child) => {
        if (child.kind !== 'source') visit(child);
      });
      aliases.length = aliasCount;
    } else forEachChild(node, visit);
  }

  function visitWithCtes(node: Extract<SqlNode, { ctes: unknown }>): void {
    const seesLater = node.recursive || ctesSeeLaterOnes === true;
    const mayRecur = node.recursive || implicitRecursion === true;
    if (seesLater) for (const cte of node.ctes) declare(cte, 1);
    for (const cte of node.ctes) {
      const isUnion = cte.body.kind === 'query' && cte.body.body.kind === 'set-operation';
      const seesItself = mayRecur && isUnion && !readsOwnNameFirst(cte);
      declare(cte, Number(seesItself) - Number(seesLater));
      visit(cte);
      if (!seesItself) declare(cte, 1);
    }
    const target = 'target' in node ? node.target : undefined;
    forEachChild(node, (child) => {
      if (child === target) forEachChild(child, visit);
      else if (child.kind !== 'cte') visit(child);
    });
    for (const cte of node.ctes) declare(cte, -1);
  }

  function isTable({ parts }: TableName): boolean {
    const first = parts[0]?.name.toLowerCase() ?? '';
    if (parts.at(-1)?.name === '' || /^(?:sys\.)?dual$/i.test(dottedName(parts))) return false;
    return parts.length === 1 ? !ctes.get(first) : parts.length > 2 || !aliases.includes(first);
  }

  visit(root);
  return tables.sort((a, b) => a.start - b.start);
}

/** The first arm of a recursive CTE cannot read it, so there the name is a table's. */
function readsOwnNameFirst({ name, body }: Cte): boolean {
  const first = body.kind === 'query' && body.body.kind === 'set-operation' ? body.body.arms[0] : undefined;
  const isOwn = ({ parts }: TableName): boolean =>
    parts.length === 1 && parts[0]?.name.toLowerCase() === name.name.toLowerCase();
  return first?.kind === 'select' && first.from.some(({ relation }) => relation.kind === 'table' && isOwn(relation));
}

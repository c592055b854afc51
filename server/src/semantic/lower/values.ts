import type { Dialect } from '../../dialects/dialect';
import type * as Syntax from '../../sql/tree';
import { computed, NAMELESS, unresolved, type Column, type ColumnName, type Merged } from '../column';
import { Columns } from '../columns';
import { nullWhereAnyIs } from '../nullability';
import type { Row, Values } from '../relation';
import { typeOfUnion } from '../types/inference';
import { lowerExprs } from './expression';
import type { Lowering } from './lowering';
import type { Scope } from './scope';

const MADE_UP_NAMES = 'The engine makes up the names of the columns of VALUES.';

/** Each engine has its own: column1, col0, _col0. */
const MADE_UP_NAME = /^_?c(ol(umn)?)?\d+$/i;

export function lowerValues(lowering: Lowering, written: Syntax.Values, scope: Scope | undefined): Values {
  const rows = written.rows.map(({ items, start, end }): Row => ({
    cells: lowerExprs(lowering, items, scope),
    start,
    end,
  }));
  return {
    kind: 'values',
    rows,
    columns: deferredColumnsOf(rows, lowering.dialect),
    start: written.start,
    end: written.end,
  };
}

const deferredColumnsOf = (rows: readonly Row[], dialect: Dialect): Columns =>
  Columns.deferred(() => columnsOf(rows, dialect));

function columnsOf(rows: readonly Row[], dialect: Dialect): Columns {
  const list = (rows[0]?.cells ?? []).map((_, index) => columnAt(rows, index, dialect));
  const suppose = (name: ColumnName): Column | undefined =>
    MADE_UP_NAME.test(name.name) ? unresolved(name, 'ambiguous', MADE_UP_NAMES, list) : undefined;
  return new Columns(list, { reason: MADE_UP_NAMES, after: list.length, suppose, namesOnly: true });
}

function columnAt(rows: readonly Row[], index: number, dialect: Dialect): Merged {
  const cells = rows.flatMap((row) => row.cells[index] ?? []);
  const columns = cells.map((cell) => computed(NAMELESS, cell));
  return {
    kind: 'merged',
    name: '',
    key: '',
    by: 'values',
    type: typeOfUnion(columns, dialect),
    nullability: nullWhereAnyIs(cells),
    columns,
  };
}

import { hasCompanion, type StepKind } from '../../../analysis/refresh/companions';
import { bindingOf } from '../../../analysis/columns/binding';
import type { Column } from '../../../analysis/columns/column';
import type { TableRefresh } from '../../../analysis/refresh/description';
import { filtersIn, findOwn, reachOfRefresh } from '../../../analysis/refresh/flow';
import { hasUnknownEffect, isTargetChangedBy, isCleared, readsStoredRows } from '../../../analysis/refresh/guards';
import { habitsOf } from '../../../analysis/refresh/table-habits';
import { namesId } from '../../../analysis/refresh/time/column-names';
import { settingOf } from '../../../analysis/refresh/time/variables';
import { definitionOf } from '../../../analysis/refresh/upstream';
import type { Statement } from '../../../sql/statement-tree';
import { findAll } from '../../../sql/walk';
import { defineRule } from '../../rule';
import { placeOfRefresh } from '../refreshes/places';

const INSERT = `insert into dim_customer (customer_id, city, valid_from, valid_to, is_current)
select s.customer_id, s.city, now(), null, true
from customers as s
where not exists (
  select 1 from dim_customer as d
  where d.customer_id = s.customer_id and d.is_current and d.city = s.city
);`;

const CLOSE = `update dim_customer as d set valid_to = now(), is_current = false
from customers as s
where d.customer_id = s.customer_id and d.is_current and d.city <> s.city;`;

const closesVersion: StepKind = ({ statement }) => setsVersionEnd(statement);

export const scd2NotClosed = defineRule<TableRefresh>({
  name: 'scd2-not-closed',
  severity: 'warning',
  summary: 'A script inserts a new current version of a row and never closes the old one.',
  harm: `The key then has two current versions, and every join to the dimension doubles its rows. In the same transaction,
end the old version and clear its flag.`,
  silent: `Any script of the workspace may close it, or this one calls a procedure or rebuilds the table. Only keys that
the table lacks are inserted. The table has no flag or end date, as in a satellite.`,
  bad: { files: { 'dim_customer.sql': INSERT } },
  good: { files: { 'dim_customer.sql': `begin;\n${CLOSE}\n${INSERT}\ncommit;` } },
  check(refresh, report) {
    const { step, method, name } = refresh;
    if (!step?.target || method !== 'append') return;
    const marks = refresh.output().list.filter((column) => marksCurrent(refresh, column));
    const [mark] = marks;
    if (!mark || isCleared(refresh) || addsOnlyNewKeys(refresh)) return;
    const closesHere = hasCompanion(refresh, hasUnknownEffect) || isTargetChangedBy(refresh, closesVersion);
    const closesElsewhere = habitsOf(refresh.workspace, step.target.key).some(
      ({ habit, path }) => habit !== 'grows' && path !== step.sql.map.source.file.path,
    );
    if (closesHere || closesElsewhere) return;
    report({
      ...placeOfRefresh(refresh),
      message: `This inserts a current version into ${name}, and nothing sets ${mark.name} on the version before it, so a key that changes has two current rows. Close the old version first.`,
    });
  },
});

const CURRENT_FLAG = /^(?:\w*_)?(?:is_?)?(?:current|latest)(?:_?(?:flag|ind|indicator|row|record|version|yn))*$/i;
const END_OF_VERSION =
  /valid[_ ]?(?:to|until)|effective[_ ]?(?:to|end)|eff_(?:to|end)|row_end|expir|^end_(?:date|dt|ts|at|time)/i;

function marksCurrent(refresh: TableRefresh, column: Column): boolean {
  const isFlag = CURRENT_FLAG.test(column.name);
  if (!isFlag && !END_OF_VERSION.test(column.name)) return false;
  const defined = definitionOf(refresh.names(), column);
  const written =
    (defined.kind === 'parameter' ? settingOf(refresh.names().sql, defined)?.value : undefined) ?? defined;
  const value = written.kind === 'cast' ? written.operand : written.kind === 'call' ? written.args[0] : written;
  if (value?.kind !== 'literal') return false;
  if (isFlag) return /^(?:true|1|y|yes|t)$/i.test(value.value);
  // A plain end date that is NULL is as likely a contract's as a version's.
  return /^(?:9999|2999)/.test(value.value) || (value.type === 'null' && !/^end_|expir/i.test(column.name));
}

const isVersionMark = (name: string): boolean => CURRENT_FLAG.test(name) || END_OF_VERSION.test(name);

const setsVersionEnd = (statement: Statement): boolean =>
  findAll(statement, 'assignment').some(
    ({ target }) => target.kind !== 'column' || isVersionMark(target.parts.at(-1)?.name ?? ''),
  );

/** It checks the stored rows by their key alone, and compares no attribute. */
function addsOnlyNewKeys(refresh: TableRefresh): boolean {
  if (!readsStoredRows(refresh)) return false;
  const references = reachOfRefresh(refresh)
    .scopes.flatMap(filtersIn)
    .flatMap(({ condition }) => findOwn(condition, 'column'));
  const compared = references
    .map((reference) => definitionOf(refresh.names(), bindingOf(refresh.names(), reference).column))
    .flatMap((column) =>
      column.kind === 'stored' && refresh.isTarget(column.table) && !isVersionMark(column.name) ? column.key : [],
    );
  const attributes = new Set(compared.filter((key) => !namesId(key)));
  return attributes.size === 0 || new Set(compared).size === 1;
}

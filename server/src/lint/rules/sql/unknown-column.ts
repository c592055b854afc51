import { brokenReadsOf } from '../../../analysis/changes/broken-reads';
import { placeOfColumnEdit } from '../../../analysis/changes/column-blame';
import { unknownColumnsIn, type WrongName } from '../../../analysis/errors/columns';
import { grouped } from '../../../base/grouped';
import { nearest } from '../../../base/nearest';
import { nameList } from '../../../base/word-list';
import { parentsOf } from '../../../compile/graph';
import { writtenAs, type Column } from '../../../semantic/column';
import type { Sql } from '../../../semantic/sql';
import { fixIn } from '../../fix-in';
import { placeOfSpan } from '../../places';
import { defineRule } from '../../rule';
import { reportExample } from '../../sql/examples';
import { nameOfSource, reportFailures, type Failure, type Runs } from '../../sql/failures';

/** `column-still-read` reports it, at the edit that took the column away. */
function isBlamedOnEdit({ node }: Sql, { reference }: WrongName): boolean {
  return (node ? parentsOf(node) : []).some((parent) =>
    brokenReadsOf(parent).some(
      ({ reader, column }) =>
        reader === node && column.key === reference.column.key && placeOfColumnEdit(parent, 'removed', column),
    ),
  );
}

function nearestColumn({ reference, sources }: WrongName): Column | undefined {
  const columns = sources.flatMap((source) => source.columns.list);
  const names = columns.map(({ name }) => name.toLowerCase());
  const meant = nearest(reference.column.name.toLowerCase(), names);
  return meant === undefined ? undefined : columns[names.indexOf(meant)];
}

function problemOf({ reference, sources }: WrongName): string {
  const tables = [...new Set(sources.map(nameOfSource))];
  return `${nameList(tables)} ${tables.length === 1 ? 'has' : 'have'} no column ${reference.column.name}`;
}

function failureOf(sql: Sql, first: WrongName, others: readonly WrongName[]): Failure {
  const { reference, certainty } = first;
  const links = others.map((other) => ({
    location: placeOfSpan(sql, other.reference.nameSpan).location,
    message: 'It is named here too.',
  }));
  const failure = { span: reference.nameSpan, problem: problemOf(first), certainty, links };
  const meant = nearestColumn(first);
  if (!meant) return { ...failure, advice: '' };
  const text = writtenAs(meant, sql.dialect);
  const edits = [first, ...others].map(({ reference: { nameSpan } }) => ({
    start: nameSpan.start,
    end: nameSpan.end,
    text,
  }));
  const fix = { title: `Change to ${text}`, safe: false };
  const fixOfAll = fixIn(sql, fix, edits);
  const fixes = fixOfAll.length > 0 ? fixOfAll : fixIn(sql, fix, edits.slice(0, 1));
  return { ...failure, advice: `Did you mean ${text}?`, fixes };
}

export const unknownColumn = defineRule<Runs>({
  name: 'unknown-column',
  severity: 'error',
  summary: 'The SQL names a column that none of its tables has.',
  harm: `dbt does not look at columns before it runs, so the model fails after its parents were rebuilt. The fix is the nearest
name. It is a warning where the columns come from \`target/catalog.json\`, which may be out of date.`,
  silent: `A table in view may have [more columns than we know](../lineage.md#where-columns-come-from), or a hook may add some. The
name could be a keyword or a variable. An edit has just removed the column, which \`column-still-read\` reports.`,
  bad: reportExample("select sum(net_amont) as total from {{ ref('orders') }}"),
  good: reportExample("select sum(net_amount) as total from {{ ref('orders') }}"),
  check(runs, report) {
    reportFailures(runs, report, (run) => {
      const names = unknownColumnsIn(run).filter((name) => !isBlamedOnEdit(run.sql, name));
      const alike = [...grouped(names, problemOf).values()];
      return alike.flatMap(([first, ...others]) => (first ? failureOf(run.sql, first, others) : []));
    });
  },
});

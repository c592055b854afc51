import type { Conventions } from '../../../analysis/conventions';
import { constantOf, versionMarksOf } from '../../../analysis/history/version-marks';
import { isCleared, keepsDuplicates } from '../../../analysis/increments/guards';
import { hasSibling } from '../../../analysis/increments/siblings';
import { readsStoredRows } from '../../../analysis/increments/stored-rows';
import { scriptWritesTo } from '../../../analysis/increments/workspace-writes';
import { includesKey } from '../../../analysis/keys/declared-keys';
import { lookupsOf } from '../../../analysis/predicates/lookups';
import type { Operation, Write } from '../../../semantic/write';
import { defineGuessingRule } from '../../guesses';
import { placeOfStatement } from '../../places';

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

export const scd2NotClosed = defineGuessingRule({
  name: 'scd2-not-closed',
  severity: 'warning',
  summary: 'A script inserts a new current version of a row and never closes the old one.',
  harm: `The key then has two current versions, and every join to the dimension doubles its rows. In the same transaction,
end the old version and clear its flag. The SQL shows a flag or an end date by looking for stored rows with the very
constant that it inserts. Where only [a name](../conventions.md) suggests one, the finding is a note.`,
  silent: `Any script of the workspace may close it, or this one calls a procedure or rebuilds the table. Only keys that
the table lacks are inserted. The table has no flag or end date, as in a satellite.`,
  bad: { files: { 'dim_customer.sql': INSERT } },
  good: { files: { 'dim_customer.sql': `begin;\n${CLOSE}\n${INSERT}\ncommit;` } },
  check(write, report, conventions) {
    if (write.model || !keepsDuplicates(write)) return;
    // A mark that is open in only some of the new rows may be how the old versions are closed.
    const marks = versionMarksOf(write, conventions)
      .map(({ column }) => column)
      .filter((column) => constantOf(write, column));
    const [mark] = marks;
    if (!mark) return;
    const markKeys = new Set(marks.map(({ key }) => key));
    if (isCleared(write) || addsOnlyNewKeys(write, markKeys, conventions)) return;
    const setsMark = ({ written }: Operation): boolean =>
      written.list.some(({ key, name }) => markKeys.has(key) || conventions.suggests('version-end', name));
    const closesHere =
      hasSibling(write, { effects: ['unknown'] }) ||
      hasSibling(write, { effects: ['update', 'upsert'], on: write.target }, setsMark);
    const closesElsewhere = scriptWritesTo(write, write.target).some(
      ({ effect, clears, path }) =>
        (clears || effect === 'update' || effect === 'upsert') && path !== write.lowered.sql.map.source.file.path,
    );
    if (closesHere || closesElsewhere) return;
    report({
      ...placeOfStatement(write),
      message: `This inserts a current version into ${write.name}, and nothing sets ${mark.name} on the version before it, so a key that changes has two current rows. Close the old version first.`,
    });
  },
});

/** It checks the stored rows by their key alone, and compares no attribute. */
function addsOnlyNewKeys(write: Write, markKeys: ReadonlySet<string>, conventions: Conventions): boolean {
  if (!readsStoredRows(write)) return false;
  const compared = [...lookupsOf(write).keys()].filter((key) => !markKeys.has(key));
  const isDeclaredKey = write.facts?.uniqueKeys.some((key) => compared.every((name) => includesKey(key, [[name]])));
  return compared.length <= 1 || isDeclaredKey === true || compared.every((name) => conventions.suggests('key', name));
}

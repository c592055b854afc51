// Which table each name in a piece of SQL stands for. That depends on the statements before it.
import { firstIndexWhere } from '../../base/bisect';
import { grouped } from '../../base/grouped';
import { encloses, type Location } from '../../base/source-file';
import type { RelationUse } from '../../compile/runs';
import type { Node } from '../../project/handles';
import { isTemporaryName, dottedName } from '../../sql/names';
import type { TableName } from '../../sql/tree';
import type { Sql } from '../sql';
import { plainName, type Table } from '../table';
import { mayBothRun, type Path } from './step';

const withoutDatabase = (name: string): string => name.split('.').slice(-2).join('.');

/** Oracle's database link is the first part of a name, and is written last. */
function writtenName({ parts }: TableName): string {
  const [first, second] = parts;
  const isLinked = first && second && first.start > second.start && first.name.startsWith('@');
  return (isLinked ? dottedName(parts.slice(1)) + first.name : dottedName(parts)).toLowerCase();
}

/** The last temporary table that was made under some name. */
interface TemporaryTable {
  readonly count: number;
  readonly madeAt: Path;
  exists: boolean;
}

/** It is told of each statement in order. After the last, it answers for any name in the SQL. */
export class TableResolver {
  /** By name and ordinal, so that each table is one object. */
  private readonly tables = new Map<string, Table>();
  private readonly schemaChoices: { readonly offset: number; readonly schema: string | undefined }[] = [];
  private readonly temporaryTables = new Map<string, TemporaryTable>();
  /** The names that stand for something other than their text and the current schema tell. */
  private readonly special = new Map<TableName, Table>();
  /** Several nodes may print as one name, as a source does that is declared over a model's table. */
  private readonly relationsByName: ReadonlyMap<string, readonly RelationUse[]>;
  /** By schema and table. A project may override `ref` or `source` to print a relation in another database, or in none. */
  private readonly relationsInAnyDatabase: ReadonlyMap<string, RelationUse>;

  constructor(private readonly sql: Sql) {
    this.relationsByName = grouped(sql.relations, ({ text }) => plainName(text));
    this.relationsInAnyDatabase = new Map(sql.relations.map((use) => [withoutDatabase(plainName(use.text)), use]));
  }

  chooseSchema(offset: number, schema: string | undefined): void {
    this.schemaChoices.push({ offset, schema });
  }

  schemaAt(offset: number): string | undefined {
    const next = firstIndexWhere(this.schemaChoices, (choice) => choice.offset > offset);
    return this.schemaChoices[next - 1]?.schema;
  }

  /** For a name in the statement that is being read. */
  meet(written: TableName): Table {
    const name = this.qualified(written);
    const temporary = this.temporaryTables.get(name);
    if (!temporary?.exists || temporary.count === 1) return this.tableWritten(written, name);
    const table = this.table(name, `#${temporary.count}`);
    this.special.set(written, table);
    return table;
  }

  /** A `CREATE` makes another temporary table than an earlier one did, unless it is a second way to make the same. */
  create(written: TableName, madeAt: Path, { temporary = false, ifNotExists = false }): Table {
    const name = this.qualified(written);
    if (!temporary && !isTemporaryName(name)) {
      this.drop(written);
      return this.table(name);
    }
    const earlier = this.temporaryTables.get(name);
    const isSame =
      earlier?.exists &&
      earlier.madeAt.routine === madeAt.routine &&
      (ifNotExists || !mayBothRun(earlier.madeAt, madeAt));
    this.temporaryTables.set(name, { count: (earlier?.count ?? 0) + (isSame ? 0 : 1), madeAt, exists: true });
    return this.meet(written);
  }

  drop(written: TableName): void {
    const temporary = this.temporaryTables.get(this.qualified(written));
    if (temporary) temporary.exists = false;
  }

  /** A bare new name that leaves the table in the schema of its old one. */
  meetBeside(old: TableName, written: TableName): Table {
    const table = this.table(this.qualified({ ...written, parts: [...old.parts.slice(0, -1), ...written.parts] }));
    this.special.set(written, table);
    return table;
  }

  tableNamed(written: TableName): Table {
    return this.special.get(written) ?? this.tableWritten(written, this.qualified(written));
  }

  private qualified(written: TableName): string {
    const name = writtenName(written);
    const schema = written.parts.length === 1 ? this.schemaAt(written.start) : undefined;
    return schema === undefined || this.relationsByName.has(name) ? name : `${schema}.${name}`;
  }

  private tableWritten(written: TableName, name: string): Table {
    const namesakes = this.relationsByName.get(name) ?? [];
    if (namesakes.length < 2) return this.table(name);
    const printed = this.nodePrintedAt(written, namesakes);
    return this.table(name, undefined, printed === this.nodeNamed(name) ? undefined : printed);
  }

  /** The one whose `ref` or `source` stands in the tag that printed the name. */
  private nodePrintedAt(written: TableName, namesakes: readonly RelationUse[]): Node | undefined {
    const { location, site } = this.sql.map.originOf(written);
    const isInTag = (name: Location): boolean =>
      [location, site].some((tag) => tag.file === name.file && encloses(tag, name));
    const [use, another] = namesakes.filter(({ namings }) => namings?.some((naming) => isInTag(naming.location)));
    return another ? undefined : use?.node;
  }

  /** `namesake` is a node that prints as this name, and is not the one that the name alone stands for. */
  private table(name: string, ordinal?: string, namesake?: Node): Table {
    const id = namesake?.id ?? name + (ordinal ?? '');
    const known = this.tables.get(id);
    if (known) return known;
    const node = namesake ?? this.nodeNamed(name);
    const table = {
      name,
      node,
      isThis: node !== undefined && node === this.sql.node,
      script: this.sql.script,
      ordinal,
    };
    this.tables.set(id, table);
    return table;
  }

  private nodeNamed(name: string): Node | undefined {
    const namesakes = this.relationsByName.get(name) ?? [];
    const exact = (namesakes.find(({ node }) => node === this.sql.node) ?? namesakes.at(-1))?.node;
    const use = exact ? undefined : this.relationsInAnyDatabase.get(withoutDatabase(name));
    // Where the relation is also printed in full, a namesake in another database is another table.
    return use && (name === withoutDatabase(name) || !this.sql.sql.includes(use.text)) ? use.node : exact;
  }
}

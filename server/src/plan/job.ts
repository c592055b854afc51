import { Unknown } from '../base/unknown';
import type { Adapter } from '../dialects/adapters/adapter';
import type { Node } from '../project/handles';
import { configOf, type Config } from '../compile/config';
import { relationOf, renamed } from '../compile/relation';
import type { Batch } from './batch';
import { isSet, textOf, textsOf } from './config-values';
import { isList } from '../compile/data';
import { refreshOf, type Refresh } from './refresh';

/** One thing that a run does. */
export interface PlanStep {
  readonly title: string;
  /** Absent where the adapter calls an API, or where the statement depends on the warehouse. */
  readonly sql?: string;
}

export const step = (title: string, sql: string): PlanStep => ({ title, sql });

/** A table or view beside the node's own. */
export interface Sibling {
  readonly identifier: string;
  /** Named without database and schema, as a temporary table is. */
  readonly isLocal: boolean;
  readonly text: string;
}

export const UNKNOWN_COLUMNS = new Unknown(
  'warehouse',
  'columns',
  'dbt asks the warehouse for the columns, and the files do not give them all.',
);

export const UNKNOWN_TYPE = new Unknown('warehouse', 'column type', 'Only the warehouse knows the type.');

export const UNKNOWN_PARTITION = new Unknown(
  'warehouse',
  'each partition',
  'dbt asks the warehouse which partitions the new batch has.',
);

/** What the statements of one run are written from. */
export class Job {
  readonly config: Config;
  readonly refresh: Refresh;
  readonly target: string;
  readonly identifier: string;
  readonly keys: readonly string[];

  constructor(
    readonly node: Node,
    readonly adapter: Adapter,
    /** The compiled model. */
    readonly select: string,
    readonly batch: Batch | undefined,
    /** For a relation that is built beside the node's own. */
    otherIdentifier?: string,
  ) {
    this.config = configOf(node);
    this.refresh = refreshOf(node);
    const { text, identifier } = relationOf(node);
    this.target = otherIdentifier === undefined ? text : this.sibling(otherIdentifier).text;
    this.identifier = otherIdentifier ?? (identifier instanceof Unknown ? identifier.placeholder : identifier);
    this.keys = textsOf(this.config.get('unique_key'));
  }

  /** Taken to be the table's columns too. */
  get columnNames(): readonly string[] {
    return this.node.workspace.columnsOf(this.node)?.map(({ name }) => name) ?? [UNKNOWN_COLUMNS.placeholder];
  }

  get columns(): string[] {
    return this.columnNames.map((name) => this.quote(name));
  }

  get columnList(): string {
    return this.columns.join(', ');
  }

  /** Several adapters write other SQL for a list of one key than for the key alone. */
  get keyIsList(): boolean {
    return isList(this.config.get('unique_key'));
  }

  quote(column: string): string {
    const mark = column === UNKNOWN_COLUMNS.placeholder ? '' : this.adapter.columnQuote;
    return mark + (mark ? column.replaceAll(mark, mark + mark) : column) + mark;
  }

  setting(key: string): string | undefined {
    return textOf(this.config.get(key));
  }

  settings(key: string): string[] {
    return textsOf(this.config.get(key));
  }

  isSet(key: string): boolean {
    return isSet(this.config.get(key));
  }

  sibling(identifier: string, isLocal = false): Sibling {
    return {
      identifier,
      isLocal,
      text: renamed(this.node, identifier, isLocal ? { database: false, schema: false } : {}),
    };
  }
}

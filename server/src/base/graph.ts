// Who has read whom. A large workspace has millions of edges, so each is one small object that lies in two linked lists.

/** `unsure`: something further up has changed, which may or may not change what this cell read. */
export type State = 'current' | 'unsure' | 'stale' | 'running';

export interface Edge {
  readonly source: Cell;
  readonly reader: Cell;
  /** The reader's next read. Reads are checked in their order, since an earlier one may decide whether a later one happens. */
  nextRead: Edge | undefined;
  previousReader: Edge | undefined;
  nextReader: Edge | undefined;
}

export abstract class Cell {
  state: State = 'current';
  firstRead: Edge | undefined = undefined;
  firstReader: Edge | undefined = undefined;
  /** The number of the run that read it last, which saves listing it for each read. */
  lastReadInRun = 0;
  /** See bulk.ts. */
  isBulky = false;

  /** The last value, however stale. */
  abstract get outcome(): unknown;
  /** Works a stale cell out again. */
  update?(): void;
  /** Called when its last reader has left. */
  abandon?(): void;
}

export function sourcesOf({ firstRead }: Cell): Cell[] {
  const sources = [];
  for (let edge = firstRead; edge; edge = edge.nextRead) sources.push(edge.source);
  return sources;
}

export function readersOf({ firstReader }: Cell): Cell[] {
  const readers = [];
  for (let edge = firstReader; edge; edge = edge.nextReader) readers.push(edge.reader);
  return readers;
}

/** The edge is not yet in the reader's list of reads. */
export function connect(source: Cell, reader: Cell): Edge {
  const nextReader = source.firstReader;
  const edge: Edge = { source, reader, nextRead: undefined, previousReader: undefined, nextReader };
  if (nextReader) nextReader.previousReader = edge;
  source.firstReader = edge;
  return edge;
}

/** Takes a list of reads away from their sources. */
export function disconnect(firstRead: Edge | undefined): void {
  for (let edge = firstRead; edge; edge = edge.nextRead) {
    const { source, previousReader, nextReader } = edge;
    if (nextReader) nextReader.previousReader = previousReader;
    if (previousReader) previousReader.nextReader = nextReader;
    else source.firstReader = nextReader;
    if (!source.firstReader) source.abandon?.();
  }
}

import { readersOf, type Cell } from './graph';
import { input, remembered, type Input } from './query';
import type { SourceFile } from './source-file';

/** The files of a workspace: the input that everything else is computed from. */
export class FileSet {
  private readonly cells = new Map<string, Input<SourceFile | undefined>>();
  private readonly present = new Map<string, SourceFile>();
  private readonly listing = input({});

  /** Sorted. Changes when a file comes or goes, and not when one is edited. */
  readonly paths = remembered((): readonly string[] => {
    this.listing.get();
    return [...this.present.keys()].sort();
  });

  /** A query that asks for a missing file runs again when the file appears. */
  get(path: string): SourceFile | undefined {
    let cell = this.cells.get(path);
    if (!cell) this.cells.set(path, (cell = input(this.present.get(path))));
    return cell.get();
  }

  /** The work that has read a file, and depends on it. */
  readersOf(path: string): Cell[] {
    const cell = this.cells.get(path);
    return cell ? readersOf(cell) : [];
  }

  /** Two sets that hold the same object share all work that depends on that file alone. */
  set(file: SourceFile): void {
    const earlier = this.present.get(file.path);
    if (earlier?.text === file.text && earlier.isHead === file.isHead) return;
    this.present.set(file.path, file);
    this.cells.get(file.path)?.set(file);
    if (!earlier) this.listing.set({});
  }

  delete(path: string): void {
    if (!this.present.delete(path)) return;
    this.cells.get(path)?.set(undefined);
    this.listing.set({});
  }
}

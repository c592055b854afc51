// A workspace may hold several large projects, and the work on all of them would not fit in memory. Of a project that no
// open file needs, only the findings are kept, and a record of what they were made from.
import { editAt } from '../analysis/changes/edit';
import { nodesNamedIn } from '../analysis/lineage/script-lineage';
import { Result } from '../base/cell';
import { sourcesOf, type Cell } from '../base/graph';
import { Reads } from '../base/query';
import type { AnyResult } from '../base/reads';
import { emptySlotsOf } from '../base/slots';
import { forgetChildren } from '../ide/graph-state';
import { orNone, pathsOfProject } from '../lint/check-order';
import type { Macro, Node, Package, Project } from '../project/handles';
import { resourceKindOf } from '../project/layout';
import { pathsUnder } from '../project/paths';
import { projectAt, projectsOf } from '../project/projects';
import { scriptAt, scriptsOf } from '../project/scripts';
import { fileAt } from '../project/workspace';
import type { Executor } from './executor';
import type { Job } from './job';
import type { Session } from './session';

/** Undefined unless it is a result about a node, a package or a macro. */
function projectOf(cell: Cell): Project | undefined {
  const key = (cell instanceof Result ? cell.key : undefined) as Partial<Node & Package & Macro> | undefined;
  return (key?.package ?? key)?.project;
}

/**
 * Makes the test for a result that may be forgotten with a project: one about its nodes, packages or macros, or one about its
 * files that was made from those. Any other, such as whether a file is edited, stays and halts the changes of other projects.
 */
function resultsOn(project: Project): (result: AnyResult) => boolean {
  const paths = new Set<unknown>(pathsOfProject(project.workspace, project));
  function isOnProject(result: AnyResult): boolean {
    if (projectOf(result) === project) return true;
    return paths.has(result.name) && sourcesOf(result).some((each) => each instanceof Result && isOnProject(each));
  }
  return isOnProject;
}

/**
 * A tree stays if a result may still hold it, since a second parse would give other objects for the same text. So do those of
 * files outside the project's folder, which the next project may read.
 */
function forgetTreesOf(project: Project): void {
  const { workspace, root } = project;
  const scriptPaths = new Set(scriptsOf(workspace).map(({ path }) => path));
  for (const path of pathsUnder(workspace, root)) {
    const mayBeHeld = scriptPaths.has(path) || workspace.files.readersOf(path).some(projectOf);
    if (!mayBeHeld) emptySlotsOf(fileAt(workspace, path));
  }
}

/**
 * A hover in a script tells the children of the models that it names. A file that several projects read needs them all once it is
 * edited, since each keystroke has them checked again.
 */
function isNeededBy(project: Project, openPath: string): boolean {
  const { workspace } = project;
  if (projectAt(workspace, openPath) === project) return true;
  const script = scriptAt(workspace, openPath);
  if (script) return orNone(() => nodesNamedIn(script)).some((node) => node.project === project);
  return resourceKindOf(project, openPath) !== undefined && editAt(workspace, openPath) !== undefined;
}

export class IdleProjects {
  /** What the last whole check of each has read. */
  private readonly checks = new Map<Project, Reads>();
  private readonly forgotten = new WeakSet<Reads>();

  constructor(
    private readonly session: Session,
    private readonly executor: Executor,
  ) {}

  sorted(): { needed: Project[]; idle: Project[] } {
    const { workspace, openDocuments } = this.session;
    const projects = projectsOf(workspace);
    const needed = projects.filter((project) => [...openDocuments.keys()].some((path) => isNeededBy(project, path)));
    return { needed, idle: projects.filter((project) => !needed.includes(project)) };
  }

  /** Drops the records of all others, which are needed or gone. */
  keepOnly(idle: readonly Project[]): void {
    for (const project of this.checks.keys()) if (!idle.includes(project)) this.dropRecordOf(project);
  }

  /**
   * Calls `check` unless nothing that it read last time has changed. It first forgets the other idle projects. So the
   * last one is kept, and a workspace with one project forgets nothing.
   */
  async checkIfChanged(project: Project, job: Job, check: (reads: Reads) => Promise<void>): Promise<void> {
    if (await job.run(() => this.checks.get(project)?.areCurrent())) return;
    this.dropRecordOf(project);
    for (const [other, reads] of this.checks) await this.forget(other, reads, job);

    const reads = new Reads();
    try {
      await check(reads);
      job.throwIfCancelled();
    } catch (error) {
      reads.release();
      throw error;
    }
    this.checks.set(project, reads);
  }

  private dropRecordOf(project: Project): void {
    this.checks.get(project)?.release();
    this.checks.delete(project);
  }

  private async forget(project: Project, reads: Reads, job: Job): Promise<void> {
    if (this.forgotten.has(reads)) return;
    const steps = reads.forgetting(await job.run(() => resultsOn(project)));
    const takeStep = (): 'halted' | 'going' | 'done' => {
      // A project that has changed is about to be checked again, for which its results are of use.
      if (this.executor.isRunning || !reads.areCurrent()) return 'halted';
      forgetChildren(project);
      return steps.next().done ? 'done' : 'going';
    };
    let state = await job.runStep(takeStep);
    while (state === 'going') state = await job.runStep(takeStep);
    if (state === 'halted') return;
    await job.runStep(() => forgetTreesOf(project));
    // Each quarter of an hour would otherwise cost a whole check of the project.
    reads.ignore(project.workspace.now);
    this.forgotten.add(reads);
  }
}

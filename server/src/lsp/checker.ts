import { setImmediate, setTimeout } from 'node:timers/promises';
import * as lsp from 'vscode-languageserver/node';
import { touchedNodesOf } from '../analysis/changes/reach';
import { shedBulk } from '../base/bulk';
import type { Reads } from '../base/query';
import { withTightHeap } from '../host/heap-growth';
import { rememberChildren } from '../ide/graph-state';
import { checkOrderOf, pathsOfProject } from '../lint/check-order';
import { checkInTurn } from '../lint/check-workspace';
import type { FileCheck } from '../lint/findings';
import type { Stage } from '../lint/rules';
import type { Project } from '../project/handles';
import { isProjectFile } from '../project/package-root';
import type { Workspace } from '../project/workspace';
import type { IdleProjects } from './idle-projects';
import type { ImpactPublisher } from './impact-publisher';
import { Job } from './job';
import type { Problems } from './problems';
import { Progress } from './progress';
import { CHANGED, type ChangedParams } from './protocol';
import type { Session } from './session';

/** The impact of the edits, and the rest of the workspace, wait for a pause in the typing. */
const PAUSE_MS = 200;
/** Where the first stage takes this long, the second waits for the pause too, or the next keystroke would wait for it. */
const LONG_CHECK_MS = 30;
const FILES_PER_BATCH = 500;
const MOST_NODES_OF_NARROW_EDITS = 20;

/** The impact of a wide edit, such as one to a macro, takes so long that the findings of the nodes go first. */
function hasNarrowEdits(workspace: Workspace): boolean {
  try {
    return touchedNodesOf(workspace).size <= MOST_NODES_OF_NARROW_EDITS;
  } catch {
    // A bug of ours is met again by the stage of the impact, which reports it.
    return false;
  }
}

/** One check of the whole workspace. */
interface Pass {
  readonly job: Job;
  readonly progress: Progress;
  checkedCount: number;
}

/** After each change, checks the edited file, then the open ones, then all. A further change starts it over. */
export class Checker {
  private job = new Job();
  private lastEdited: string | undefined;

  constructor(
    private readonly session: Session,
    private readonly problems: Problems,
    private readonly impact: ImpactPublisher,
    private readonly idleProjects: IdleProjects,
  ) {}

  restart(editedPath: string | undefined): void {
    this.lastEdited = editedPath ?? this.lastEdited;
    this.job.cancel();
    const job = (this.job = new Job());
    void this.contained(job, 'Checking the workspace failed.', this.run(job));
  }

  private contained(job: Job, what: string, work: Promise<void>): Promise<void> {
    return work.catch((error: unknown) => {
      if (!job.cancelled) this.session.log(what, error);
    });
  }

  private async run(job: Job): Promise<void> {
    const { session } = this;
    await session.loaded;
    // Further edits that have already arrived would make this pass pointless.
    await setImmediate();
    job.throwIfCancelled();
    this.announce({ settled: false });
    const edited = this.lastEdited === undefined ? [] : [this.lastEdited];
    const start = performance.now();
    await this.checkAndPublish(edited, 'file', job);
    if (performance.now() - start < LONG_CHECK_MS) await this.checkAndPublish(edited, 'edit', job);

    await setTimeout(PAUSE_MS);
    await this.checkOpenFiles('file', job);
    await this.checkOpenFiles('edit', job);
    if (await job.run(() => hasNarrowEdits(session.workspace))) await this.checkOpenFiles('impact', job);
    if (session.isReading) return;
    await this.checkWorkspace(job);
    job.throwIfCancelled();
    this.announce({ settled: true });
    await this.contained(job, 'Working out the impact failed.', this.impact.update(job));
  }

  private checkOpenFiles(stage: Stage, job: Job): Promise<void> {
    return this.checkAndPublish([...this.session.openDocuments.keys()], stage, job);
  }

  private async checkAndPublish(paths: readonly string[], stage: Stage, job: Job): Promise<void> {
    for (const path of paths) {
      await job.runEach(this.problems.originsOf(path), (origin) => {
        this.problems.recheck(origin, stage);
        // The next hover or keystroke needs the trees of an open file.
        shedBulk();
      });
      await this.publish([path], job);
    }
  }

  /** The projects of open files come first, and last the scripts, which lie in no project and may read any. */
  private async checkWorkspace(job: Job): Promise<void> {
    const { workspace } = this.session;
    const { idleProjects } = this;
    const progress = new Progress(this.session, 'Checking');
    try {
      const { needed, idle } = await job.run(() => idleProjects.sorted());
      idleProjects.keepOnly(idle);
      const pass: Pass = { job, progress, checkedCount: 0 };
      // Hovers wait for the children of a node.
      for (const project of needed) await this.readGraph(project, job);
      // A file that is gone is checked once more, which clears its findings.
      const gone = this.problems.checkedPaths.filter((path) => !workspace.files.get(path));
      await this.checkFiles(gone, pass);
      for (const project of needed) await this.checkClosedFilesOf(project, pass);
      await this.checkOpenFiles('impact', job);
      const checkIdle = async (): Promise<void> => {
        for (const project of idle)
          await idleProjects.checkIfChanged(project, job, (reads) => this.checkIdleProject(project, reads, pass));
      };
      await (needed.length + idle.length > 1 ? withTightHeap(checkIdle) : checkIdle());
      await this.checkFiles(await job.run(() => pathsOfProject(workspace, undefined)), pass);
      await this.publishOutdated(job);
    } finally {
      progress.end();
    }
  }

  /** Its dbt_project.yml may hold a finding about the impact, so the others are published first. */
  private async checkClosedFilesOf(project: Project, pass: Pass): Promise<void> {
    const paths = await pass.job.run(() => checkOrderOf(project));
    const closed = paths.filter((path) => !this.session.openDocuments.has(path));
    const others = closed.filter((path) => !isProjectFile(path));
    await this.checkFiles(others, pass);
    await this.checkFiles(closed.filter(isProjectFile), pass);
  }

  private async checkIdleProject(project: Project, reads: Reads, pass: Pass): Promise<void> {
    await this.readGraph(project, pass.job);
    const paths = await pass.job.run(() => reads.recorded(() => checkOrderOf(project)));
    await this.checkFiles(paths, pass, reads);
  }

  private readGraph(project: Project, job: Job): Promise<void> {
    const work = job.run(() => rememberChildren(project));
    return this.contained(job, `Reading the graph of ${project.name} failed.`, work);
  }

  private async checkFiles(paths: readonly string[], pass: Pass, reads?: Reads): Promise<void> {
    const { workspace } = this.session;
    const { job, progress } = pass;
    const checkOf = (path: string): FileCheck =>
      reads ? reads.recorded(() => checkInTurn(workspace, path)) : checkInTurn(workspace, path);
    for (let start = 0; start < paths.length; start += FILES_PER_BATCH) {
      const batch = paths.slice(start, start + FILES_PER_BATCH);
      progress.report(pass.checkedCount, workspace.files.paths().length);
      await job.runEach(batch, (path) => this.problems.record(path, checkOf(path)));
      pass.checkedCount += batch.length;
      await this.publishOutdated(job);
    }
  }

  private async publishOutdated(job: Job): Promise<void> {
    await job.run(() => this.problems.foldNotes());
    await this.publish(this.problems.outdatedPaths, job);
  }

  private publish(paths: readonly string[], job: Job): Promise<void> {
    return job.runEach(paths, (path) => this.problems.publish(path));
  }

  private announce(params: ChangedParams): void {
    const { connection, client } = this.session;
    void connection.sendNotification(CHANGED, params);
    if (params.settled && client.workspace?.codeLens?.refreshSupport) {
      void connection.sendRequest(lsp.CodeLensRefreshRequest.type);
    }
  }
}

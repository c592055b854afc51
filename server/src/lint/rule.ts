import type { FileChange } from '../base/edit';
import type { Location } from '../base/source-file';
import type { Script } from '../project/handles';
import type { Workspace } from '../project/workspace';

export type Severity = 'error' | 'warning' | 'info';

export interface Fix {
  /** In the imperative, as the editor's menu shows it. */
  readonly title: string;
  /** It edits one file and cannot change the results that the author intended, so `check --fix` may apply it unasked. */
  readonly safe: boolean;
  /** Write line breaks as `\n`: they are converted to the file's own. */
  readonly changes: () => readonly FileChange[];
}

export interface Link {
  readonly location: Location;
  readonly message: string;
}

export interface Report {
  /** In the user's own text. */
  readonly location: Location;
  /** What will happen to which table, in the user's names, and then what to do. */
  readonly message: string;
  /** In place of the rule's usual one. */
  readonly severity?: Severity;
  /** The text in a macro that is to blame. Reports with one cause become one finding. */
  readonly cause?: Location | undefined;
  readonly links?: readonly Link[];
  readonly fixes?: readonly Fix[];
}

/** Where a finding points. */
export type Place = Pick<Report, 'location' | 'cause'>;

/** A small project. Files under `models/` or `snapshots/` get a dbt project and a profile around them. */
export interface Example {
  /** The dialect of its scripts, or the adapter of its profile. Postgres when not given. */
  readonly engine?: string;
  readonly files: Readonly<Record<string, string>>;
  /** Uncommitted changes on top of `files`. */
  readonly edit?: Readonly<Record<string, string>>;
}

/** What the rule's page is made of. The prose is Markdown, and a test runs both examples. */
export interface RuleText {
  readonly name: string;
  readonly severity: Severity;
  /** One sentence. */
  readonly summary: string;
  /** What goes wrong, and what to do instead. */
  readonly harm: string;
  /** Its notes are left out where an error or a warning is about the same text, so that none passes for the cause. */
  readonly isMinor?: boolean;
  /** When the rule says nothing, if that needs telling. */
  readonly silent?: string;
  /** Left out only where no small project can show the rule. */
  readonly bad?: Example;
  readonly good?: Example;
  /** Addresses of the engine's docs or the adapter's source, where no test shows the harm on a real engine. */
  readonly references?: readonly string[];
}

export interface Rule<Subject> extends RuleText {
  check(subject: Subject, report: (report: Report) => void): void;
}

export const defineRule = <Subject>(rule: Rule<Subject>): Rule<Subject> => rule;

/** One rule, ready to run on one subject. */
interface Check {
  readonly rule: RuleText;
  readonly run: (report: (report: Report) => void) => void;
}

export interface RuleSet {
  readonly title: string;
  readonly rules: readonly RuleText[];
  /** `variant` stands for the script of that path. */
  readonly checksIn: (workspace: Workspace, path: string, variant?: Script) => readonly Check[];
}

/**
 * Rules that look at the same kind of thing. `subjectsIn` gives those that a file brings: its models, its loads,
 * its project if it is a dbt_project.yml, or its edits since the baseline. It is asked about every file, and on
 * each keystroke about the edited one. Reports may point into any file.
 */
export function ruleSet<Subject>(
  title: string,
  subjectsIn: (workspace: Workspace, path: string, variant?: Script) => readonly Subject[],
  rules: readonly Rule<Subject>[],
): RuleSet {
  return {
    title,
    rules,
    checksIn(workspace, path, variant) {
      const checks: Check[] = [];
      for (const subject of subjectsIn(workspace, path, variant))
        for (const rule of rules) checks.push({ rule, run: (report) => rule.check(subject, report) });
      return checks;
    },
  };
}

import { dialectOfProject } from '../semantic/sql';
import { Unknown } from '../base/unknown';
import { dialects } from '../dialects/engines';
import type { Project, Script } from '../project/handles';
import { fileConfigOf } from '../project/lens-config';
import { missingPackagesOf } from '../project/packages';
import { profileOf, type Profile } from '../project/profile';
import { projectAt } from '../project/projects';
import { scriptDialectOf } from '../project/script-dialect';
import { scriptAt } from '../project/scripts';
import { faultInVarOverrides } from '../project/var-overrides';
import type { Workspace } from '../project/workspace';
import type { Status, StatusFact } from './views';

const CHOICES = Object.values(dialects).flatMap(({ name, title }) => (name === 'generic' ? [] : [{ name, title }]));

const fact = (kind: StatusFact['kind'], value: string, explanation: string, missing = false): StatusFact => ({
  kind,
  value,
  explanation,
  missing,
});

function baselineFact(workspace: Workspace): StatusFact {
  const baseline = workspace.baseline.get();
  if (baseline.kind === 'none')
    return fact('baseline', 'no baseline', `${baseline.reason} Edits to loaded tables are not checked.`, true);
  const compared = `Edits are compared with ${baseline.label}.`;
  const { kind, label, blindSpot } = baseline;
  if (blindSpot === undefined) return fact('baseline', label.replace(/^merge base with /, ''), compared);
  if (kind === 'opened') return fact('baseline', 'as opened', `${blindSpot} ${compared}`, true);
  const explanation = `Committed edits are not checked. ${blindSpot} Or select the ref that your tables were loaded from.`;
  return fact('baseline', `${label} only`, explanation, true);
}

function targetFact({ origin, targetName }: Profile): StatusFact {
  const name = targetName instanceof Unknown ? 'no target' : targetName;
  return origin.kind === 'profile'
    ? fact('target', name, `From ${origin.location.file.path}.`)
    : fact('target', name, `${origin.reason} The database and schema are unknown.`, true);
}

function adapterFact(project: Project): StatusFact {
  const { origin, type } = profileOf(project);
  const dialect = dialectOfProject(project);
  if (dialect === dialects.generic) {
    const why = type === undefined ? 'No profile names the adapter.' : `We know nothing of the adapter ${type}.`;
    return fact('dialect', 'no dialect', `${why} Checks that depend on the engine are silent.`, true);
  }
  const why =
    origin.kind === 'inferred'
      ? `Inferred from ${origin.evidence}.`
      : 'The type of the target in profiles.yml says so.';
  return fact('dialect', dialect.title, why);
}

function projectStatus(project: Project): Status {
  const profile = profileOf(project);
  const missing = missingPackagesOf(project).join(', ');
  return {
    facts: [
      fact('project', project.name, `The dbt project in ${project.root}.`),
      targetFact(profile),
      adapterFact(project),
      baselineFact(project.workspace),
      ...(missing
        ? [
            fact(
              'packages',
              `${missing} not installed`,
              'What their macros write is unknown until you run dbt deps.',
              true,
            ),
          ]
        : []),
    ],
    targets: profile.targets,
    dialects: profile.origin.kind === 'profile' ? [] : CHOICES,
  };
}

function scriptStatus(script: Script): Status {
  const { dialect, reason, origin } = scriptDialectOf(script);
  const outranksSetting = origin === 'comment' || fileConfigOf(script.workspace, script.path).dialectIsByGlob;
  const isKnown = dialect !== dialects.generic;
  return {
    facts: [
      fact('project', 'script', 'No dbt project reads this file, so it is checked as a load script.'),
      fact(
        'dialect',
        isKnown ? dialect.title : 'no dialect',
        `${isKnown ? 'Chosen' : 'Unknown'} because ${reason}.`,
        !isKnown,
      ),
      baselineFact(script.workspace),
    ],
    targets: [],
    dialects: outranksSetting ? [] : CHOICES,
  };
}

export function statusOf(workspace: Workspace, path: string): Status | undefined {
  const script = scriptAt(workspace, path);
  const project = workspace.files.get(path) && projectAt(workspace, path);
  const status = script ? scriptStatus(script) : project && projectStatus(project);
  const varsFault = faultInVarOverrides(workspace.settings.get().vars ?? '');
  if (!status || varsFault === undefined) return status;
  return { ...status, facts: [...status.facts, fact('vars', 'invalid vars', varsFault, true)] };
}

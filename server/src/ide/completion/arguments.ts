// Completes the arguments of dbt's own functions.
import { query } from '../../base/query';
import { adapterNamed } from '../../dialects/adapters/adapters';
import { DBT_STRATEGIES, incrementalFactsOf } from '../../dialects/adapters/incremental';
import type { Node, Package, Project } from '../../project/handles';
import { referableNodesOf, sourcesOf } from '../../project/names';
import { profileOf } from '../../project/profile';
import { varsOf } from '../../project/vars';
import { CONFIG_KEYS } from '../config-keys';
import { shortValue } from '../hover/setting';
import { md } from '../markdown';
import { functionNameOf, stringArgumentsOf } from '../mentions/calls';
import { sqlNodesIn } from '../node-facts';
import type { Completion } from '../results';
import type { OpenCall, Typing } from './typing';

export type Candidate = Omit<Completion, 'span'>;

const distinct = (candidates: readonly Candidate[]): Candidate[] => [
  ...new Map(candidates.map((each) => [each.label, each])).values(),
];

const modelCandidate = ({ name, kind, package: pkg, project }: Node): Candidate => ({
  label: name,
  kind: 'model',
  detail: pkg === project ? kind : `${kind} of ${pkg.name}`,
});

const modelsOf = query((project: Project) => distinct(referableNodesOf(project).map(modelCandidate)));

function names({ project }: Package, { call, index }: OpenCall): readonly Candidate[] {
  const qualifier = stringArgumentsOf(call)[0]?.value;
  if (functionNameOf(call) === 'ref') {
    if (index === 0) return modelsOf(project);
    return distinct(
      referableNodesOf(project)
        .filter((node) => node.package.name === qualifier)
        .map(modelCandidate),
    );
  }
  const sources = sourcesOf(project);
  return distinct(
    index === 0
      ? sources.map(({ sourceName = '' }) => ({ label: sourceName, kind: 'source' }))
      : sources
          .filter(({ sourceName }) => sourceName === qualifier)
          .map(({ name }) => ({ label: name, kind: 'table' })),
  );
}

const vars = (pkg: Package): Candidate[] =>
  [...varsOf(pkg)].flatMap(([label, { value }]) =>
    label === pkg.name ? [] : [{ label, kind: 'var', detail: shortValue(value) }],
  );

function configKeys(node: Node | undefined, { call }: OpenCall): Candidate[] {
  const written = new Set(call.args.items.map(({ keyword }) => keyword?.name));
  return [...CONFIG_KEYS]
    .filter(([key, { only }]) => !written.has(key) && (only === undefined || only === node?.kind))
    .map(([label, { summary }]) => ({ label, kind: 'config', insert: `${label}=`, documentation: md`${summary}` }));
}

function strategiesOf({ project }: Package): readonly string[] {
  const adapter = adapterNamed(profileOf(project).type);
  const facts = adapter && incrementalFactsOf(adapter);
  return facts ? [...facts.strategies.keys()] : DBT_STRATEGIES;
}

const configValues = (pkg: Package, key: string): Candidate[] =>
  (key === 'incremental_strategy' ? strategiesOf(pkg) : (CONFIG_KEYS.get(key)?.values ?? [])).map((label) => ({
    label,
    kind: 'value',
  }));

/** Undefined where the cursor is on no argument that dbt gives a meaning to. */
export function argumentCandidates(typing: Typing, path: string): readonly Candidate[] | undefined {
  const {
    package: pkg,
    inString,
    calls: [open],
  } = typing;
  if (!open) return undefined;
  const strings = (candidates: readonly Candidate[]): readonly Candidate[] =>
    inString
      ? candidates
      : candidates.map((each) => (/^(true|false)$/.test(each.label) ? each : { ...each, insert: `'${each.label}'` }));
  const keyword = open.argument?.keyword?.name;
  const value = open.argument?.value.kind ?? 'error';
  if (value !== 'error' && value !== 'name' && !(value === 'string' && inString)) return undefined;
  switch (functionNameOf(open.call)) {
    case 'ref':
    case 'source':
      return open.index < 2 && keyword === undefined ? strings(names(pkg, open)) : undefined;
    case 'var':
      return open.index === 0 ? strings(vars(pkg)) : undefined;
    case 'config':
      if (keyword !== undefined) return strings(configValues(pkg, keyword));
      return inString ? undefined : configKeys(sqlNodesIn(pkg.workspace, path)[0], open);
    default:
      return undefined;
  }
}

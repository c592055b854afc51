// Each place where a node's name is written or computed, and whether the rename may change it there.
import { distinctBy } from '../../base/distinct';
import { grouped } from '../../base/grouped';
import { encloses, locate, startKeyOf, textAt, type Location, type SourceFile } from '../../base/source-file';
import { childrenOf } from '../../compile/graph';
import { resolve } from '../../compile/resolution';
import type { Expression } from '../../jinja/syntax/tree';
import type { Node } from '../../project/handles';
import { isInstalledFile } from '../../project/ownership';
import { PROJECT_FILE } from '../../project/package-root';
import { fileName, folderOf, pathsUnder, resolvePath } from '../../project/paths';
import { profileOf } from '../../project/profile';
import { genericTestOf } from '../../project/test-nodes';
import { varsOf } from '../../project/vars';
import { parseYaml } from '../../project/yaml/parse';
import type { Yaml } from '../../project/yaml/tree';
import { functionNameOf, stringArgumentsOf } from '../mentions/calls';
import { mentionsOf } from '../navigation';
import { DICT_KEY, NameFlow, type Access } from './name-flow';
import { locationOf, sitesIn, sitesWhere, type Site } from './syntax-index';

export interface Occurrence {
  readonly name: Location;
  /**
   * - `name`: it names the node and nothing else.
   * - `traced`: a run shows that it reaches a `ref`, but not all that is done with it can be read.
   * - `shared`: it reaches a `ref`, and is used as a value too.
   * - `fixed`: it is computed, is not the user's text, or names something else too.
   */
  readonly kind: 'name' | 'traced' | 'shared' | 'fixed';
}

interface Candidate {
  readonly name: Location;
  readonly flow: NameFlow;
}

function literalCandidates({ workspace, name }: Node): Candidate[] {
  return sitesWhere(workspace, (text) => text.includes(name))
    .filter(({ syntax }) => syntax.kind === 'string' && syntax.value === name)
    .map((site) => {
      const { file, start, end } = locationOf(site);
      return { name: locate(file, { start: start + 1, end: end - 1 }), flow: new NameFlow().follow(site) };
    });
}

function scalarsIn(yaml: Yaml, access: Access = []): { scalar: Yaml; access: Access }[] {
  if (yaml.kind === 'scalar') return [{ scalar: yaml, access }];
  if (yaml.kind === 'list') return yaml.items.flatMap((item, index) => scalarsIn(item, [...access, index]));
  return [...yaml.entries].flatMap(([name, { key, value }]) => [
    ...scalarsIn(key, [...access, DICT_KEY]),
    ...scalarsIn(value, [...access, name]),
  ]);
}

function varCandidates({ workspace, name, package: pkg }: Node): Candidate[] {
  const callsOf = (varName: string): Site[] =>
    sitesWhere(workspace, (text) => text.includes(varName)).filter(
      ({ syntax, package: { project } }) =>
        syntax.kind === 'call' &&
        project === pkg.project &&
        functionNameOf(syntax) === 'var' &&
        stringArgumentsOf(syntax)[0]?.value === varName,
    );
  // The project's own section of the vars is listed as a var too, and would hide the real ones.
  const vars = [...varsOf(pkg)].filter(([varName, { origin }]) => origin === 'project' && varName !== pkg.name);
  return vars.flatMap(([varName, { value }]) =>
    scalarsIn(value)
      .filter(({ scalar }) => textAt(scalar) === name)
      .map(({ scalar, access }) => {
        const flow = new NameFlow();
        for (const call of callsOf(varName)) flow.follow(call, access);
        return { name: scalar, flow };
      }),
  );
}

function partsOf(expression: Expression): readonly Expression[] {
  if (expression.kind === 'concat') return expression.items.flatMap(partsOf);
  const isSum = expression.kind === 'arithmetic' && expression.operator === '+';
  return isSum ? [expression.left, expression.right].flatMap(partsOf) : [expression];
}

/** Whether the parts can make the text, where one that is not a literal may be any of the values. */
function canSpell(text: string, parts: readonly Expression[], values: ReadonlySet<string>): boolean {
  let remainders = new Set([text]);
  for (const part of parts) {
    const choices = part.kind === 'string' ? [part.value] : [...values];
    const after = (rest: string): string[] =>
      choices.filter((choice) => rest.startsWith(choice)).map((choice) => rest.slice(choice.length));
    remainders = new Set([...remainders].flatMap(after));
  }
  return remainders.has('');
}

const COMPUTED_REF = /\bref\s*\((?!\s*(['"])\w+\1\s*\))/;

/** Such as `'stg_' ~ shop`, which no run of this target need reach. Its variables are taken to be strings nearby. */
function joinedCandidates({ workspace, name, project }: Node): Candidate[] {
  return sitesWhere(workspace, (text) => COMPUTED_REF.test(text)).flatMap((site) => {
    if (site.syntax.kind !== 'concat' && site.syntax.kind !== 'arithmetic') return [];
    const parts = partsOf(site.syntax);
    const literals = parts.filter((part) => part.kind === 'string');
    if (literals.length === 0 || !literals.every(({ value }) => name.includes(value))) return [];
    const nearby = sitesIn(site.package, site.tree.file).flatMap(({ syntax }) =>
      syntax.kind === 'string' ? [syntax.value] : [],
    );
    const values = new Set([...nearby, ...profileOf(project).targets]);
    return canSpell(name, parts, values) ? [{ name: locationOf(site), flow: new NameFlow().follow(site) }] : [];
  });
}

function reaches(node: Node, { refs }: NameFlow): boolean {
  return refs.some(({ from, package: packageName }) => {
    const resolution = resolve({ package: from }, { kind: 'ref', name: node.name, package: packageName });
    // Another project has handles of its own for a local package, and none for a project that it only refers to.
    return 'node' in resolution ? resolution.node.path === node.path : packageName === node.package.name;
  });
}

function isFixed({ workspace, name, path }: Node, place: Location): boolean {
  const mayConfigureFolder =
    fileName(place.file.path) === PROJECT_FILE &&
    /^['"]?\s*:/.test(place.file.text.slice(place.end)) &&
    pathsUnder(workspace, resolvePath(folderOf(path), name)).length > 0;
  return textAt(place) !== name || isInstalledFile(workspace, place.file.path) || mayConfigureFolder;
}

/** dbt gives a generic test its subject by a `ref` of its own making, which stands at the test's name. */
const implicitRefsTo = (node: Node): string[] =>
  childrenOf(node).flatMap((child) => {
    const generic = genericTestOf(child);
    return generic?.subject === node ? [startKeyOf(generic.test.location)] : [];
  });

/** The name in the YAML of a `set` block, where the vault packages take their source models. A key is the likelier. */
function inSetBlocks({ name, package: pkg }: Node, file: SourceFile): Location[] {
  return sitesIn(pkg, file).flatMap(({ syntax }) => {
    const [text, ...others] = syntax.kind === 'set-block' ? syntax.body : [];
    if (text?.kind !== 'text' || others.length > 0) return [];
    const { root } = parseYaml({ path: file.path, text: textAt(locate(file, text)) });
    const found = (root ? scalarsIn(root) : []).filter(({ scalar }) => textAt(scalar) === name);
    const keys = found.filter(({ access }) => access.at(-1) === DICT_KEY);
    return (keys.length > 0 ? keys : found).map(({ scalar: { start, end } }) =>
      locate(file, { start: text.start + start, end: text.start + end }),
    );
  });
}

/** A run can lose track of a name that is written in such a block, and then takes it for a computed one. */
function asWritten(node: Node, place: Location): Location[] {
  const written = textAt(place) === node.name ? [] : inSetBlocks(node, place.file);
  return written.length > 0 ? written : [place];
}

/** Needs the whole graph. */
export function occurrencesOf(node: Node): Occurrence[] {
  const candidates = [...literalCandidates(node), ...varCandidates(node), ...joinedCandidates(node)];
  const flows = new Map(candidates.map(({ name, flow }) => [startKeyOf(name), flow]));
  const implicit = new Set(implicitRefsTo(node));
  const places = [
    ...mentionsOf(node.workspace, { kind: 'node', node }).filter(({ name }) => !implicit.has(startKeyOf(name))),
    ...candidates.filter(({ flow }) => reaches(node, flow)),
  ].flatMap(({ name }) => asWritten(node, name));

  function kindOf(place: Location): Occurrence['kind'] {
    const flow = flows.get(startKeyOf(place));
    if (isFixed(node, place)) return 'fixed';
    if (flow?.hasOtherUse) return 'shared';
    return flow && flow.refs.length > 0 && !flow.entersPackage ? 'name' : 'traced';
  }
  // A run places a ref in a string with escapes at the whole string, and the syntax has the name within it.
  const byFile = grouped(distinctBy(places, startKeyOf), ({ file }) => file.path);
  const innermost = [...byFile.values()].flatMap((inFile) =>
    inFile.filter((place) => !inFile.some((other) => other !== place && encloses(place, other))),
  );
  return innermost.map((name) => ({ name, kind: kindOf(name) }));
}

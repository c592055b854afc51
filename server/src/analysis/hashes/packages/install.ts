// Puts the stand-ins in place of the packages' macros, for one pass over a node.
import { query, sameItems } from '../../../base/query';
import { outermost, type PackageCall } from '../../../compile/context/context';
import { missingMacro } from '../../../compile/context/missing-package';
import { vaultReferences } from '../../../compile/context/vault-packages';
import { resolve } from '../../../compile/resolution';
import type { RunPass } from '../../../compile/run-pass';
import { defineFunction } from '../../../jinja/values/native';
import { str } from '../../../jinja/values/print';
import { NativeObject, type Call, type Value } from '../../../jinja/values/value';
import type { Node, Project } from '../../../project/handles';
import { macrosOf } from '../../../project/macros';
import { writtenProjectFile } from '../../../project/package-root';
import { missingPackagesOf, packagesOf } from '../../../project/packages';
import { varsOf } from '../../../project/vars';
import { field, itemsOf, textOf } from '../../../project/yaml/tree';
import { automateDvHash, datavault4dbtHash, hashMacro, surrogateKey, type Hasher } from './hashes';
import { hashColumnsMacro, stageMacro } from './stage';
import type { Invocation, StandIn } from './stand-in';
import { TABLE_MACROS, tableMacro } from './tables';

const TABLES = new Map(TABLE_MACROS.map((macro) => [macro, tableMacro]));

const vaultPackage = (hasher: Hasher): ReadonlyMap<string, StandIn> =>
  new Map([
    ['hash', hashMacro(hasher)],
    ['hash_columns', hashColumnsMacro(hasher)],
    ['stage', stageMacro(hasher)],
    ...TABLES,
  ]);

const AUTOMATE_DV = vaultPackage(automateDvHash);

export const VAULT_PACKAGES = new Map([
  ['automate_dv', AUTOMATE_DV],
  ['dbtvault', AUTOMATE_DV],
  ['datavault4dbt', vaultPackage(datavault4dbtHash)],
]);

/** Installed, these compile well without a warehouse. */
const DBT_UTILS = new Map(['generate_surrogate_key', 'surrogate_key'].map((macro) => [macro, surrogateKey]));

export const isSurrogateKey = (call: PackageCall): boolean => call.package === 'dbt_utils' && DBT_UTILS.has(call.macro);

export const installedVaultPackagesOf = query(
  (project: Project) => packagesOf(project).flatMap(({ name }) => (VAULT_PACKAGES.has(name) ? [name] : [])),
  { same: sameItems, retain: true },
);

const HASHING_OVERRIDE = /__(?:hash|null_expression|\w*standard\w*|concat_ws|hash_alg_\w+)$/;

/** Where the project hashes in its own way, only the package's real macros show how. */
const overridesHashing = query((project: Project): boolean => {
  const dispatched = itemsOf(field(writtenProjectFile(project.workspace, project.root), 'dispatch'));
  return (
    dispatched.some((entry) =>
      installedVaultPackagesOf(project).includes(textOf(field(entry, 'macro_namespace')) ?? ''),
    ) && [...macrosOf(project).keys()].some((name) => HASHING_OVERRIDE.test(name))
  );
});

export function installStandIns(pass: RunPass, node: Node, columnsOf: (parent: Node) => readonly string[]): void {
  const invoke = (pkg: string, macro: string, standIn: StandIn, made: Call): Value => {
    // This records the call, with its arguments by name.
    const unknown = (missingMacro(pkg, macro) as NativeObject).call?.(made) ?? null;
    const call = pass.calls.at(-1);
    if (!call) return unknown;
    const parents: Invocation['parents'] = (parameter, value) =>
      vaultReferences({ ...call, named: new Map(value && [[parameter, value]]) }).map((reference) => {
        const resolution = resolve(node, reference.target);
        return {
          relation: str(pass.refer({ ...reference, call: outermost(made) })),
          columns: () => (resolution.kind === 'found' ? columnsOf(resolution.node) : []),
        };
      });
    const variable: Invocation['variable'] = (name) => varsOf(node.package).get(name)?.value;
    return standIn({ call, argument: (name) => call.named.get(name), variable, parents });
  };

  const replace = (pkg: string, standIns: ReadonlyMap<string, StandIn>): void => {
    const real = pass.global(pkg);
    if (!(real instanceof NativeObject)) return;
    const functions = new Map(
      [...standIns].map(([macro, standIn]) => [
        macro,
        defineFunction(macro, ['*', '**'], (_, call) => invoke(pkg, macro, standIn, call), { raw: true }),
      ]),
    );
    pass.define(pkg, new Overlay(real, functions));
  };
  for (const [pkg, standIns] of VAULT_PACKAGES) replace(pkg, overridesHashing(node.project) ? TABLES : standIns);
  if (missingPackagesOf(node.project).includes('dbt_utils')) replace('dbt_utils', DBT_UTILS);
}

class Overlay extends NativeObject {
  readonly typeName = 'Package';

  constructor(
    private readonly real: NativeObject,
    private readonly macros: ReadonlyMap<string, Value>,
  ) {
    super();
  }

  override attribute(name: string, render: Call['render']): Value | undefined {
    return this.macros.get(name) ?? this.real.attribute?.(name, render) ?? this.real.item?.(name);
  }
}

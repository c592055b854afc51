// Stand-ins for the macros of a package that is declared and not installed.
import { Unknown } from '../../base/unknown';
import { NativeObject, type Call, type Value } from '../../jinja/values/value';
import { yamlOfValue } from '../../project/yaml/values';
import { contextOf, outermost } from './context';
import { namespace } from '../../project/context/namespace';
import { vaultArguments, vaultReferences } from './vault-packages';

class MissingMacro extends NativeObject {
  readonly typeName = 'Macro';

  constructor(
    private readonly packageName: string,
    private readonly name: string,
  ) {
    super();
  }

  override call(call: Call): Value {
    const { packageName, name } = this;
    const context = contextOf(call);
    const written = {
      package: packageName,
      macro: name,
      positional: call.args.map((value, index) => yamlOfValue(value, call.locationOf(index))),
      named: new Map([...call.keywords].map(([key, value]) => [key, yamlOfValue(value, call.locationOf(key))])),
      location: call.location,
    };
    const recorded = { ...written, named: vaultArguments(written, call) };
    context.calls.push(recorded);
    for (const { target, location } of vaultReferences(recorded))
      context.refer({ target, location, call: outermost(call) });
    const reason = `The package ${packageName} is not installed. Run dbt deps.`;
    return new Unknown('missing-package', `${packageName}.${name}`, reason, call.location);
  }
}

export const missingMacro = (packageName: string, name: string): Value => new MissingMacro(packageName, name);

export const missingPackage = (packageName: string): Value => namespace((name) => missingMacro(packageName, name));

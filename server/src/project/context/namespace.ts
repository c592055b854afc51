import { Unknown } from '../../base/unknown';
import { asString } from '../../jinja/values/convert';
import { defineFunction } from '../../jinja/values/native';
import { NativeObject, type Value } from '../../jinja/values/value';

const UNLISTED = new Unknown('unsupported', 'names', 'Refresh Lens cannot list the names that dbt has here.');

/** One of dbt's dicts that we can ask for a name but cannot list, such as a package's macros. */
class Namespace extends NativeObject {
  readonly typeName = 'dict';
  override readonly isMapping = true;

  constructor(private readonly lookUp: (name: string) => Value | undefined) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (name === 'keys' || name === 'values' || name === 'items') return this.lookUp(name) ?? UNLISTED;
    if (name !== 'get') return this.lookUp(name);
    return defineFunction('get', ['key', 'default?'], ([key = null, fallback = null]) => this.item(key) ?? fallback);
  }

  override item(key: Value): Value | undefined {
    const name = asString(key);
    return name === undefined ? undefined : this.lookUp(name);
  }

  override contains(key: Value): boolean {
    return this.item(key) !== undefined;
  }
}

export const namespace = (lookUp: (name: string) => Value | undefined): Value => new Namespace(lookUp);

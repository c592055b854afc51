// The columns of a satellite or a link whose package is not installed, as far as the call to its macro lists them.
import { parsed } from '../../compile/parsed';
import type { Node } from '../../project/handles';
import { textOf } from '../../project/yaml/tree';
import type { ColumnName } from '../columns/column';
import { namesOf } from '../columns/names';
import { listed } from '../vault/packages/stand-in';
import { argumentsFor, namesFor, tableKindOf } from '../vault/packages/tables';

/** Those of the node's payload that no argument of the other's call names. Empty unless both list theirs in full. */
export function payloadNotIn(other: Node, node: Node): ColumnName[] {
  const [call, otherCall] = [node, other].map((each) => parsed(each).calls.find(tableKindOf));
  if (!call || !otherCall || call.macro !== otherCall.macro) return [];
  const otherPayload = namesFor(otherCall, 'payload');
  if (otherPayload.length === 0 || otherPayload.length < argumentsFor(otherCall, 'payload').length) return [];
  const mentioned = [...otherCall.named.values()].flatMap(listed).flatMap((each) => textOf(each) ?? []);
  const known = new Set([...otherPayload, ...mentioned].map((name) => name.toLowerCase()));
  const names = namesOf(node, 'first');
  return namesFor(call, 'payload')
    .filter((name) => !known.has(name.toLowerCase()))
    .map((name) => ({ name, key: names.keyOf({ name, quoted: false }) }));
}

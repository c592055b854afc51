// The columns of a satellite or a link whose package is not installed, as far as the call to its macro lists them.
import { parsed } from '../../compile/parsed';
import type { Node } from '../../project/handles';
import { textOf } from '../../project/yaml/tree';
import { bareColumnName, type ColumnName } from '../../semantic/column';
import { dialectOfProject } from '../../semantic/sql';
import { listed } from '../hashes/packages/stand-in';
import { argumentsFor, namesFor, tableKindOf } from '../hashes/packages/tables';

/** Those of the node's payload that no argument of the other's call names. Empty unless both list theirs in full. */
export function payloadNotIn(other: Node, node: Node): ColumnName[] {
  const call = parsed(node).calls.find(tableKindOf);
  const otherCall = parsed(other).calls.find(tableKindOf);
  if (!call || !otherCall || call.macro !== otherCall.macro) return [];
  const otherPayload = namesFor(otherCall, 'payload');
  if (otherPayload.length === 0 || otherPayload.length < argumentsFor(otherCall, 'payload').length) return [];
  const mentioned = [...otherCall.named.values()].flatMap(listed).flatMap((each) => textOf(each) ?? []);
  const known = new Set([...otherPayload, ...mentioned].map((name) => name.toLowerCase()));
  return namesFor(call, 'payload')
    .filter((name) => !known.has(name.toLowerCase()))
    .map((name) => bareColumnName(name, dialectOfProject(node.project)));
}

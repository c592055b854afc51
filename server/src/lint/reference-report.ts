import type { Reference } from '../compile/context/context';
import type { Node } from '../project/handles';
import type { Place, Report } from './rule';

/** On the name where the node itself writes it, and otherwise on the macro call that led there. */
export const placeOfReference = ({ location, call }: Reference): Place =>
  location.file === call.file ? { location } : { location: call, cause: location };

/** What dbt does about a node that depends on something that is not there. */
export const outcomeOfMissing = (node: Node): Pick<Report, 'message' | 'severity'> =>
  node.kind === 'test'
    ? { severity: 'warning', message: 'dbt will skip this test' }
    : { severity: 'error', message: 'dbt will refuse the project' };

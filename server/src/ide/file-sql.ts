import { sqlOf, sqlOfScript, type Sql } from '../analysis/sql-of';
import type { Location, Span } from '../base/source-file';
import { scriptAt } from '../project/scripts';
import type { Workspace } from '../project/workspace';
import { sqlNodesIn } from './node-facts';

/** The SQL that a file compiles to. Of a model, the incremental run, which as a rule has the most of its text. */
export function sqlIn(workspace: Workspace, path: string): Sql[] {
  const script = scriptAt(workspace, path);
  return script ? [sqlOfScript(script)] : sqlNodesIn(workspace, path).map((node) => sqlOf(node, 'incremental'));
}

/** The stretch of the compiled file itself that wrote a span of its SQL. */
export const siteOf = ({ map }: Sql, span: Span): Location => map.originOf(span).site;

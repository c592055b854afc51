import { loweredScript } from '../../server/src/semantic/lowered';
import { scriptOf, workspaceOf } from '../support/workspace';

export const loweredText = (sql: string, dialect = 'postgres') =>
  loweredScript(scriptOf(workspaceOf({ 'q.sql': sql }, { settings: { dialect } }), 'q.sql'));

// Rehearses one model over three sources.
import { assumptionsOf, failuresOf } from '../../server/src/rehearsal/result';
import { subjectsIn } from '../../server/src/rehearsal/subjects/subjects';
import { model } from '../lint/refresh-support';
import { onEngine, pathOf, workspaceOf } from '../support/workspace';
import { outcomeOf, scriptRehearser } from './script-harness';

export function modelRehearser() {
  const rehearse = scriptRehearser();

  function rehearsalOf(config: string, sql: string, { orders = '', engine = 'postgres', files = {} } = {}) {
    const sources = `sources: [{name: shop, tables: [{name: orders, ${orders}}, {name: receipts}, {name: customers}]}]`;
    const workspace = workspaceOf(model(config, sql, { 'models/sources.yml': sources, ...files }), onEngine(engine));
    return rehearse(subjectsIn(workspace, pathOf('models/m.sql'))[0]);
  }

  /** When it first fails, or else its verdict. */
  const whenOf = (rehearsal) => failuresOf(rehearsal)[0]?.story.when ?? outcomeOf(rehearsal);
  const failsWhen = async (...args: Parameters<typeof rehearsalOf>) => whenOf(await rehearsalOf(...args));
  const assumedBy = async (...args: Parameters<typeof rehearsalOf>) =>
    assumptionsOf(await rehearsalOf(...args)).map(({ story }) => story.assumption);

  return { rehearse, rehearsalOf, whenOf, failsWhen, assumedBy };
}

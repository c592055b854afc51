// What a template sends to the warehouse. The SQL is recorded, and outside a rehearsal the answer is unknown.
import { Unknown } from '../../base/unknown';
import { invoke } from '../../jinja/values/call';
import { Dict } from '../../jinja/values/collections';
import { asString } from '../../jinja/values/convert';
import { defineFunction } from '../../jinja/values/native';
import { str } from '../../jinja/values/print';
import { Undefined, type Call, type Value } from '../../jinja/values/value';
import { contextOf } from './context';
import { dataOfResult, tableOf, type QueryResult } from './result-table';
import { ofWarehouse } from './unknowns';

/** Undefined while dbt parses, when nothing is sent. */
function ask(sql: Value, label: string, call: Call): QueryResult | Unknown | undefined {
  const { runtime } = contextOf(call);
  return runtime && (runtime.send(str(sql), call) ?? ofWarehouse(label, call));
}

/** The table of the answer. */
export function send(sql: Value, label: string, call: Call): Value | undefined {
  const answer = ask(sql, label, call);
  return answer instanceof Unknown ? answer : answer && tableOf(answer);
}

const RUN_QUERY = defineFunction(
  'run_query',
  ['sql'],
  ([sql = null], call) =>
    send(sql, 'run_query', call) ??
    new Undefined('run_query gives nothing while dbt parses. Put its use under {% if execute %}.', true),
  { raw: true },
);

const STATEMENT = defineFunction(
  'statement',
  ['name?', '*', '**'],
  ([written = null], call) => {
    const { runtime, results } = contextOf(call);
    const caller = call.keywords.get('caller');
    if (!runtime || caller === undefined) return '';
    const name = asString(written) ?? '';
    const answer = ask(invoke(caller, [], undefined, call), `statement ${name}`, call);
    const unknown = ofWarehouse(`statement ${name}`, call);
    const rows = answer instanceof Unknown ? undefined : answer;
    results.set(
      name,
      new Dict([
        ['response', unknown],
        ['data', rows ? dataOfResult(rows) : unknown],
        ['table', rows ? tableOf(rows) : unknown],
      ]),
    );
    return '';
  },
  { raw: true },
);

export const LOAD_RESULT = defineFunction('load_result', ['name'], ([name = null], call) => {
  return contextOf(call).results.get(asString(name) ?? '') ?? null;
});

export const STATEMENT_MACROS: ReadonlyMap<string, Value> = new Map([
  ['run_query', RUN_QUERY],
  ['statement', STATEMENT],
]);

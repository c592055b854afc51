import { contractBreachOf, type ContractBreach } from '../../../analysis/errors/contract';
import { nameList } from '../../../base/word-list';
import type { Node } from '../../../project/handles';
import { defineRule } from '../../rule';
import { reportFailures, startOfQuery, type Failure } from '../../sql/failures';

const selecting = (columns: string) => ({
  files: {
    'models/customers.yml': `models:
  - name: customers
    config: { materialized: table, contract: { enforced: true } }
    columns:
      - { name: id, data_type: integer }
      - { name: region, data_type: text }`,
    'models/customers.sql': `select ${columns}`,
  },
});

const ADVICE = 'Change the query or the contract.';

const namesOf = (columns: readonly { name: string }[]): string => nameList(columns.map(({ name }) => name));

/** A renamed column is both undeclared and unselected, so all wrong names are one finding. */
function wrongNames({ result, undeclared, unselected, certainty }: ContractBreach): Failure[] {
  const problems = [];
  if (unselected.length > 0) problems.push(`lacks ${namesOf(unselected)}, which its contract declares`);
  if (undeclared.length > 0) problems.push(`gives ${namesOf(undeclared)}, which its contract does not declare`);
  if (problems.length === 0) return [];
  const span = undeclared[0]?.nameSpan ?? startOfQuery(result);
  const links = unselected.map(({ name, location }) => ({ location, message: `${name} is declared here.` }));
  return [{ span, problem: `The query ${problems.join(', and ')}`, advice: ADVICE, certainty, links }];
}

const wrongTypes = ({ result, mistyped }: ContractBreach): Failure[] =>
  mistyped.map(({ column, declared, kind }) => ({
    span: column.nameSpan ?? startOfQuery(result),
    problem: `${column.name} is ${kind}, and its contract declares ${declared.dataType}`,
    advice: ADVICE,
    links: [{ location: declared.location, message: `${declared.name} is declared here.` }],
  }));

export const contractMismatch = defineRule<Node>({
  name: 'contract-mismatch',
  severity: 'error',
  summary: 'A model with an enforced contract gives other columns than the contract declares.',
  harm: `dbt compares the two before it builds the model, and stops. A type is reported only where a cast or a literal makes it a
number, a text or a time, and the contract has another of the three.`,
  silent: 'The columns are not all known, as behind a `*` over a source.',
  bad: selecting('1 as id'),
  good: selecting("1 as id, 'north' as region"),
  check(model, report) {
    const breach = contractBreachOf(model);
    if (breach) reportFailures([breach.lowered], report, () => [...wrongNames(breach), ...wrongTypes(breach)]);
  },
});

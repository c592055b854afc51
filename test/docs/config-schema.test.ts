// The schema is generated. `npm run docs` rewrites it.
import { expect, test } from 'vitest';
import { CONVENTIONS } from '../../server/src/analysis/conventions';
import { dialects } from '../../server/src/dialects/engines';
import { RULES } from '../../server/src/lint/rules';
import { TIMETABLES } from '../../server/src/project/handles';
import { RULE_LEVELS } from '../../server/src/project/lens-config';

const closed = (properties, more = {}) => ({ type: 'object', properties, additionalProperties: false, ...more });
const shared = (name, description?) => ({ $ref: `#/definitions/${name}`, description });

test('the JSON schema of refresh-lens.yml', async () => {
  const settings = {
    dialect: shared('dialect'),
    timetable: shared('timetable'),
    rules: shared('rules'),
    conventions: shared('conventions'),
  };
  const conventions = Object.entries(CONVENTIONS).map(([name, { meaning }]) => [
    name,
    shared('names', `Names that mean ${meaning}.`),
  ]);
  const rules = [...RULES.values()].map(({ name, summary }) => [name, shared('level', summary)]);
  const columns = { type: ['string', 'array'], items: { type: 'string' } };
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'refresh-lens.yml',
    ...closed({
      ...settings,
      exclude: shared('globs', 'Files that get no findings.'),
      tables: {
        description: 'How the rows change in the tables that scripts read, by the name of each table.',
        type: 'object',
        additionalProperties: closed({
          updates: {
            ...columns,
            type: ['boolean', 'string', 'array'],
            description: 'Whether rows change, or the columns that do.',
          },
          deletes: { type: 'boolean', description: 'Whether rows are removed.' },
          duplicates: { type: 'boolean', description: 'Whether a row may be delivered again.' },
          late: {
            description: 'How long after its own time a row may arrive.',
            anyOf: [{ enum: [false, 0] }, { type: 'string', examples: ['40 hours', '3 days'] }],
          },
          key: { ...columns, description: 'The columns that tell one row from another.' },
        }),
      },
      samples: {
        description: 'For Show Rows: a CSV or Parquet file for a source, such as shop.orders, or for a model.',
        type: 'object',
        additionalProperties: { type: 'string', examples: ['samples/orders.csv'] },
      },
      overrides: {
        description: 'Settings for some files. A later entry wins.',
        type: 'array',
        items: closed({ files: shared('globs'), ...settings }, { required: ['files'] }),
      },
    }),
    definitions: {
      dialect: {
        description: 'The dialect of scripts that name none in a comment.',
        type: 'string',
        examples: Object.keys(dialects),
      },
      timetable: {
        description: "Whether Airflow's runs have a data interval, or only the time at which they are triggered.",
        enum: TIMETABLES,
      },
      conventions: closed(Object.fromEntries(conventions), { description: 'What names mean, in place of guesses.' }),
      names: { type: ['string', 'array'], items: { type: 'string' }, examples: [['*_nr', '!tracking_id']] },
      globs: { type: ['string', 'array'], items: { type: 'string' } },
      // YAML 1.1 reads a bare `off` as false.
      level: { enum: [...RULE_LEVELS, false] },
      rules: closed(Object.fromEntries(rules)),
    },
  };
  await expect(`${JSON.stringify(schema, undefined, 2)}\n`).toMatchFileSnapshot(
    '../../schemas/refresh-lens.schema.json',
  );
});

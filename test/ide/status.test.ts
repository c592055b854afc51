import { expect, it } from 'vitest';
import manifest from '../../package.json';
import { statusOf } from '../../server/src/ide/status';
import { SQL_FILES } from '../../server/src/lsp/protocol';
import { pathOf, workspaceOf } from '../support/workspace';

function varsFact(vars) {
  const workspace = workspaceOf({ 'models/a.sql': 'select 1' }, { settings: { vars } });
  return statusOf(workspace, pathOf('models/a.sql')).facts.find(({ kind }) => kind === 'vars');
}

it.each(['days=9', '{days=9}', '{days:9}', '{days: 9', "{days: '9}", '[days]', 'days'])(
  'marks the vars %s as invalid',
  (vars) => expect(varsFact(vars)).toMatchObject({ value: 'invalid vars', missing: true }),
);

it.each([undefined, '{}', 'days: 9', '{days: 9, filter: a=b}', '{"days":9}'])('takes the vars %s', (vars) =>
  expect(varsFact(vars)).toBeUndefined(),
);

it('is shown for each language that is served, since each starts the extension', () => {
  const events = SQL_FILES.flatMap(({ language }) => (language ? [`onLanguage:${language}`] : []));
  expect(manifest.activationEvents).toEqual(expect.arrayContaining(events));
});

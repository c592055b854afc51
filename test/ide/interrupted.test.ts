import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { attempt } from '../../server/src/base/interruption';
import { lensesIn } from '../../server/src/ide/code-lenses';
import { completionsAt } from '../../server/src/ide/completion/completion';
import { foldsIn } from '../../server/src/ide/folding';
import { lineageGraph } from '../../server/src/ide/graph/graph';
import { hoverAt } from '../../server/src/ide/hover/hover';
import { definitionsAt, referencesAt } from '../../server/src/ide/navigation';
import { outlineOf } from '../../server/src/ide/outline';
import { originsOf, previewOf } from '../../server/src/ide/preview/preview';
import { refactoringsAt } from '../../server/src/ide/refactorings';
import { signatureHelpAt } from '../../server/src/ide/signature-help';
import { statusOf } from '../../server/src/ide/status';
import { checkFile } from '../../server/src/lint/findings';
import { pathOf, workspaceOf } from '../support/workspace';

const EXAMPLE = Object.fromEntries(
  readdirSync('examples', { recursive: true, encoding: 'utf8' })
    .filter((name) => /\.(sql|yml|csv)$/.test(name))
    .map((name) => [name.replaceAll('\\', '/'), readFileSync(`examples/${name}`, 'utf8')]),
);

const FEATURES = [
  (workspace, path) => checkFile(workspace, path),
  hoverAt,
  completionsAt,
  signatureHelpAt,
  definitionsAt,
  (workspace, path, offset) => referencesAt(workspace, path, offset, true),
  refactoringsAt,
  outlineOf,
  foldsIn,
  lensesIn,
  statusOf,
  (workspace, path) => previewOf(workspace, path, { kind: 'plan', run: 'incremental' }),
  (workspace, path, offset) => originsOf(workspace, path, { kind: 'sql' }, offset),
  (workspace, path) => lineageGraph(workspace, path, { depth: 3, column: 'amount' }, () => []),
];

/** A file with a stretch cut out of it, and the cursor at the cut. */
const cuts = fc.constantFrom(...Object.keys(EXAMPLE)).chain((name) => {
  const text = EXAMPLE[name];
  const place = fc.noBias(fc.nat(text.length));
  return fc.tuple(place, fc.oneof(fc.nat(12), fc.constant(text.length))).map(([offset, length]) => ({
    edit: { [name]: text.slice(0, offset) + text.slice(offset + length) },
    path: pathOf(name),
    offset,
  }));
});

it('gives the same answers when work is interrupted as often as it can be', () => {
  const hashdiff = 'warehouse/models/staging/stg_customers.sql';
  const broken = { [hashdiff]: EXAMPLE[hashdiff].replace("'city'", "'city', 'email'") };
  let [time, interruptions] = [1, 0];
  // On this clock the latest query always took longer than all before it, which is when an attempt gives way.
  const now = () => (time *= 1.5);
  function interrupted(work) {
    for (; ; interruptions++) {
      time = 1;
      const done = attempt(work, 0, now);
      if (done) return done.value;
    }
  }
  fc.assert(
    fc.property(cuts, fc.nat(FEATURES.length - 1), ({ edit, path, offset }, first) => {
      const answers = (run) => {
        const workspace = workspaceOf(EXAMPLE, { edit: { ...broken, ...edit } });
        const features = [FEATURES[first], () => checkFile(workspace, pathOf(hashdiff)), ...FEATURES];
        return JSON.stringify(features.map((feature) => run(() => feature(workspace, path, offset))));
      };
      expect(answers(interrupted)).toBe(answers((work) => work()));
    }),
    { numRuns: 20 },
  );
  expect(interruptions).toBeGreaterThan(1000);
});

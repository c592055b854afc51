import fc from 'fast-check';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { lensesIn } from '../../server/src/ide/code-lenses';
import { completionsAt } from '../../server/src/ide/completion/completion';
import { foldsIn } from '../../server/src/ide/folding';
import { rememberChildren } from '../../server/src/ide/graph-state';
import { lineageGraph } from '../../server/src/ide/graph/graph';
import { hoverAt } from '../../server/src/ide/hover/hover';
import { definitionsAt, referencesAt } from '../../server/src/ide/navigation';
import { outlineOf } from '../../server/src/ide/outline';
import { previewOf } from '../../server/src/ide/preview/preview';
import { refactoringsAt } from '../../server/src/ide/refactorings';
import { renameTargetAt } from '../../server/src/ide/rename/target';
import { signatureHelpAt } from '../../server/src/ide/signature-help';
import { checkFile } from '../../server/src/lint/findings';
import { projectsOf } from '../../server/src/project/projects';
import { change, pathOf, workspaceOf } from '../support/workspace';

const EXAMPLES = readdirSync('examples', { recursive: true, encoding: 'utf8' })
  .filter((name) => /\.(sql|yml|csv)$/.test(name))
  .sort()
  .map((name) => [name.replaceAll('\\', '/'), readFileSync(`examples/${name}`, 'utf8')] as const);

/** The spans at any depth of an answer that do not lie within their own file, or else within the one asked about. */
function strayRanges(answer, text: string): unknown[] {
  if (typeof answer !== 'object' || answer === null || 'workspace' in answer) return [];
  if (typeof answer.start !== 'number') return Object.values(answer).flatMap((part) => strayRanges(part, text));
  const { start, end, file = { text } } = answer;
  return 0 <= start && start <= end && end <= file.text.length ? [] : [{ start, end }];
}

test('in an example that is cut at any point, no request throws and every range lies within its file', () => {
  const workspace = workspaceOf(Object.fromEntries(EXAMPLES));
  const anywhere = fc.noBias(fc.nat());
  const cuts = fc.record({
    example: fc.constantFrom(...EXAMPLES),
    from: anywhere,
    length: fc.option(anywhere, { freq: 2 }),
    cursor: anywhere,
  });
  fc.assert(
    fc.property(cuts, ({ example: [name, whole], from, length, cursor }) => {
      const start = from % whole.length;
      const text = whole.slice(0, start) + (length === null ? '' : whole.slice(start + (length % 40)));
      const path = pathOf(name);
      change(workspace, { [name]: text });
      try {
        projectsOf(workspace).forEach(rememberChildren);
        const { findings, faults } = checkFile(workspace, path);
        const atCursors = [start, cursor % (text.length + 1)].flatMap((offset) => [
          ...[hoverAt, completionsAt, definitionsAt, signatureHelpAt, renameTargetAt, refactoringsAt].map((feature) =>
            feature(workspace, path, offset),
          ),
          referencesAt(workspace, path, offset, true),
        ]);
        const aboutFile = [
          outlineOf(workspace, path),
          lensesIn(workspace, path),
          findings.map(({ location }) => location),
        ];
        expect(faults).toEqual([]);
        expect(strayRanges([atCursors, aboutFile], text)).toEqual([]);
        expect(foldsIn(workspace, path).filter(({ endLine }) => endLine >= text.split('\n').length)).toEqual([]);
        const preview = previewOf(workspace, path, { kind: 'sql' });
        expect(strayRanges(preview.marks, preview.text)).toEqual([]);
        lineageGraph(workspace, path, { depth: 2, column: 'customer_id' }, () => []);
      } finally {
        change(workspace, { [name]: whole });
      }
    }),
    { numRuns: 300 },
  );
});

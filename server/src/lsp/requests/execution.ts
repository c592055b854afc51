// The requests behind the Test Explorer, Show Rows, and the commands that write a unit test.
import type * as lsp from 'vscode-languageserver/node';
import type { Facilities } from '../../execution/facilities';
import { testOfCounterexample } from '../../execution/new-tests/counterexample';
import { skeletonOf } from '../../execution/new-tests/skeleton';
import { runTests } from '../../execution/unit-tests/run-tests';
import { differenceIdOf } from '../../ide/rehearsal/grid';
import { unitTestChange } from '../../ide/unit-tests/add-test';
import { outcomeOf, unitTestItemsOf, unitTestsByKey } from '../../ide/unit-tests/items';
import { rowsPageOf } from '../../ide/unit-tests/rows-page';
import type { Node } from '../../project/handles';
import { nodesInFile } from '../../project/nodes';
import type { PlainMap } from '../../project/yaml/set-value';
import { explanationOf, NotRun } from '../../rehearsal/not-run';
import { asNotRun } from '../../rehearsal/rehearse';
import { subjectOfNode } from '../../rehearsal/subjects/model';
import { answer } from '../answer';
import { pathOf } from '../convert';
import type { Executor } from '../executor';
import type { ParamsOf, ResultOf, WrittenEntry } from '../protocol';
import type { Rehearser } from '../rehearsal/rehearser';
import type { Session } from '../session';
import { toWrittenEntry } from '../workspace-edit';

export function registerExecution(session: Session, rehearser: Rehearser, executor: Executor): void {
  const { connection, workspace } = session;
  const modelAt = (uri: string): Node | undefined =>
    nodesInFile(workspace, pathOf(uri)).find(({ kind }) => kind === 'model');

  connection.onRequest('refreshLens/unitTests', (_: unknown, token: lsp.CancellationToken) =>
    answer(session, token, () => unitTestItemsOf(workspace)),
  );

  connection.onRequest(
    'refreshLens/runUnitTests',
    ({ keys }: ParamsOf<'refreshLens/runUnitTests'>, token: lsp.CancellationToken) =>
      executor.run(token, async (facilities): Promise<ResultOf<'refreshLens/runUnitTests'>> => {
        const wanted = new Set(keys);
        const chosen = [...unitTestsByKey(workspace)].filter(([key]) => wanted.has(key));
        try {
          const results = await runTests(
            chosen.map(([, test]) => test),
            facilities,
          );
          return results.map((result, index) => outcomeOf(chosen[index]?.[0] ?? '', result));
        } catch (error) {
          const reason = explanationOf(asNotRun(error));
          return chosen.map(([key]) => ({ key, status: 'not-run', reason }));
        }
      }),
  );

  connection.onRequest(
    'refreshLens/rows',
    ({ uri, ...choice }: ParamsOf<'refreshLens/rows'>, token: lsp.CancellationToken) =>
      executor.run(token, async (facilities) => {
        const model = modelAt(uri);
        return model ? rowsPageOf(model, choice, facilities) : null;
      }),
  );

  function counterexampleOf(model: Node, difference: string, facilities: Facilities): Promise<PlainMap> {
    const standing = rehearser.standingOf(subjectOfNode(model));
    const rehearsal = standing.kind === 'done' ? standing.rehearsal : undefined;
    const scenario = rehearsal?.scenarios.find((each) => differenceIdOf(each) === difference);
    if (!rehearsal || !scenario)
      throw new NotRun('unknown-value', 'The model has changed since it was rehearsed.', 'Try again in a moment.');
    return testOfCounterexample(model, rehearsal, scenario, facilities);
  }

  connection.onRequest<WrittenEntry, never>(
    'refreshLens/addUnitTest',
    ({ uri, difference }: ParamsOf<'refreshLens/addUnitTest'>, token: lsp.CancellationToken) =>
      executor.run(token, async (facilities): Promise<WrittenEntry> => {
        const model = modelAt(uri);
        if (!model) return { refusal: 'Only a dbt model can have a unit test.' };
        try {
          const entry =
            difference === undefined ? skeletonOf(model) : await counterexampleOf(model, difference, facilities);
          return toWrittenEntry(session, unitTestChange(model, entry));
        } catch (error) {
          return { refusal: explanationOf(asNotRun(error)) };
        }
      }),
  );
}

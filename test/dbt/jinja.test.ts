import fc from 'fast-check';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import answers from '../jinja/jinja2-answers.json';
import { answerTo } from '../jinja/render-string';
import { runPython } from './harness/python';
import { expressions, statements } from './jinja/templates';

const RUNS = Number(process.env.JINJA_RUNS ?? 1500);

const askJinja2 = (templates) => runPython(join(import.meta.dirname, 'jinja/render.py'), templates);

test.each(Object.entries({ expressions, statements }))('generated %s render as in Jinja2', (_, arbitrary) => {
  const templates = [...new Set(fc.sample(arbitrary, RUNS))];
  const theirs = askJinja2(templates);
  const differences = templates
    .map((template, index) => ({ template, jinja2: theirs[index], ours: answerTo(template) }))
    .filter(({ jinja2, ours }) => jinja2 !== ours);
  expect(differences).toEqual([]);
  expect(theirs.filter((text) => text !== null).length).toBeGreaterThan(templates.length * 0.7);
});

// To add a case to the unit tests, add its template to the file with any answer, and run this with --update.
test("the unit tests' answers are Jinja2's", async () => {
  const fresh = Object.entries(answers).map(([topic, cases]) => {
    const templates = Object.keys(cases);
    return [topic, Object.fromEntries(askJinja2(templates).map((answer, index) => [templates[index], answer]))];
  });
  await expect(`${JSON.stringify(Object.fromEntries(fresh), null, 2)}\n`).toMatchFileSnapshot(
    '../jinja/jinja2-answers.json',
  );
});

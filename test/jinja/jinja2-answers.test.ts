import { describe, expect, test } from 'vitest';
import answers from './jinja2-answers.json';
import { answerTo } from './render-string';

// Jinja2 wrote the answers, and test/dbt/jinja.test.ts checks that they still are its own. Null is a failure.
describe.each(Object.entries(answers))('%s', (_, cases) => {
  test.each(Object.entries(cases))('%j', (template, answer) => expect(answerTo(template)).toBe(answer));
});

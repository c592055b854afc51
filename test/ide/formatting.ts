import { expect } from 'vitest';
import { formatFile } from '../../server/src/format/document';
import { pathOf, workspaceOf } from '../support/workspace';

/** The new text, or else the refusal. */
export function formatted(
  text: string,
  { name = 'models/a.sql', files = {}, adapter = 'postgres', dialect = undefined, indent = undefined } = {},
) {
  const workspace = workspaceOf({ [name]: text, ...files }, { adapter, settings: { dialect } });
  const result = formatFile(workspace, pathOf(name), indent);
  expect(workspace.files.get(pathOf(name)).text).toBe(text);
  return result.text ?? result;
}

export const formattedScript = (text: string, dialect?: string, files = {}) =>
  formatted(text, { name: 'load.sql', dialect, files });

export const lines = (...each: string[]) => `${each.join('\n')}\n`;

export const withConfig = (config) => ({ '.sql-formatter.json': JSON.stringify(config) });

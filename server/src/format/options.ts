import { supportedDialects, type FormatOptionsWithLanguage } from 'sql-formatter';
import type { Dialect } from '../dialects/dialect';
import { FORMATTER_CONFIG } from '../project/lens-config';
import { folderOf, foldersUpFrom, resolvePath } from '../project/paths';
import type { Workspace } from '../project/workspace';

/** Why a file is left as it is. */
export class Refusal extends Error {}

export interface EditorIndent {
  readonly tabSize: number;
  readonly insertSpaces: boolean;
}

const CASES = ['preserve', 'upper', 'lower'];
const FLAG = [true, false];

/** For each option, its choices or the range of its number. */
const ALLOWED = new Map(
  Object.entries<readonly unknown[] | { readonly least: number; readonly most: number }>({
    language: supportedDialects,
    tabWidth: { least: 0, most: 16 },
    useTabs: FLAG,
    keywordCase: CASES,
    dataTypeCase: CASES,
    functionCase: CASES,
    identifierCase: CASES,
    indentStyle: ['standard', 'tabularLeft', 'tabularRight'],
    logicalOperatorNewline: ['before', 'after'],
    expressionWidth: { least: 1, most: 1000 },
    linesBetweenQueries: { least: 0, most: 10 },
    denseOperators: FLAG,
    newlineBeforeSemicolon: FLAG,
  }),
);

function readConfig(text: string): [string, unknown][] {
  let config: unknown;
  try {
    config = JSON.parse(text);
  } catch {
    throw new Refusal(`${FORMATTER_CONFIG} is not valid JSON.`);
  }
  // Other options are dropped: `params` would put values in place of the file's parameters.
  return Object.entries(config ?? {}).filter(([name, value]) => {
    const allowed = ALLOWED.get(name);
    if (!allowed) return false;
    const isRange = 'least' in allowed;
    if (isRange ? Number.isInteger(value) && value >= allowed.least && value <= allowed.most : allowed.includes(value))
      return true;
    const expected = isRange
      ? `a whole number from ${allowed.least} to ${allowed.most}`
      : `one of ${allowed.join(', ')}`;
    throw new Refusal(`In ${FORMATTER_CONFIG}, ${name} must be ${expected}.`);
  });
}

/** The nearest config file, over the editor's indentation. */
export function optionsFor(
  workspace: Workspace,
  path: string,
  dialect: Dialect,
  indent?: EditorIndent,
): FormatOptionsWithLanguage {
  const [file] = foldersUpFrom(folderOf(path)).flatMap(
    (folder) => workspace.files.get(resolvePath(folder, FORMATTER_CONFIG)) ?? [],
  );
  // Where case tells names apart, it tells functions, types, formats and table engines apart too.
  const isSafe = ([name]: [string, unknown]) => !name.endsWith('Case') || dialect.syntax.nameCase !== 'exact';
  return {
    language: dialect.formatterLanguage,
    ...(indent && { tabWidth: indent.tabSize, useTabs: !indent.insertSpaces }),
    ...Object.fromEntries(readConfig(file?.text ?? '{}').filter(isSafe)),
  } as FormatOptionsWithLanguage;
}

export const changesCase = (options: FormatOptionsWithLanguage): boolean =>
  Object.entries(options).some(([name, value]) => name.endsWith('Case') && value !== 'preserve');

import { parseEvents, YAMLException } from 'js-yaml';
import { endOfLine, startOfLine } from '../../base/lines';
import { once } from '../../base/query';
import type { Location, SourceFile } from '../../base/source-file';
import { compose } from './compose';
import { continuedValues, reindent, type Continued } from './loose-indentation';
import type { Yaml } from './tree';

export interface YamlDocument {
  /** Undefined for an empty file. After an error, what the other lines declare, if they can be read. */
  readonly root: Yaml | undefined;
  readonly error?: { readonly message: string; readonly location: Location };
}

/** How many broken lines are left out before the file is given up. */
const RECOVERY_ATTEMPTS = 4;
const MAX_NESTING = 100;

/** Reads YAML 1.1 as PyYAML does. Jinja in values is left as it is. */
export const parseYaml = once((file: SourceFile): YamlDocument => parseDocument(file, true));

/** For a string of a template. dbt strips the white space from the end of a file, and not from that. */
export const parseYamlString = (string: SourceFile): YamlDocument => parseDocument(string, false);

function parseDocument(file: SourceFile, isStripped: boolean): YamlDocument {
  let text = file.text;
  let error: YamlDocument['error'];
  for (let attempts = 0; attempts <= RECOVERY_ATTEMPTS; attempts++) {
    const result = attempt(file, text, isStripped);
    if (!('message' in result)) return { root: result.root, error };
    const { start, end } = lineBefore(text, result.offset);
    error ??= {
      message: result.message,
      location: { file, start: Math.max(start, Math.min(result.offset, end - 1)), end },
    };
    text = text.slice(0, start) + ' '.repeat(end - start) + text.slice(end);
  }
  return { root: undefined, error };
}

const BARE_WORD = /^[ -]*\+?\w[\w-]*$/;

type Attempt = { readonly root: Yaml | undefined } | { readonly message: string; readonly offset: number };

function attempt(file: SourceFile, text: string, isStripped: boolean, continued?: readonly Continued[]): Attempt {
  const source = reindent(text, continued ?? []);
  try {
    return { root: compose(file, source, parseEvents(source.text, { maxDepth: MAX_NESTING }), isStripped) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes('maxDepth'))
      return {
        message: `it nests more than ${MAX_NESTING} deep`,
        offset: source.originalOffset(error.mark?.position ?? 0),
      };
    if (!continued && /^deficient|^unexpected end/.test(error.reason))
      return attempt(file, text, isStripped, continuedValues(text));
    const offset = source.originalOffset(error.mark?.position ?? 0);
    // A quote or bracket that is left open swallows what follows, so the parser stumbles far from the cause.
    const open = continued?.find(
      ({ start, end, closed }) => start <= offset && (!closed || offset <= endOfLine(text, end)),
    );
    if (open)
      return { message: `this ${text.charAt(open.start)} is not closed where it should be`, offset: open.start };
    // So does a key whose colon is not typed yet.
    const above = lineBefore(text, lineBefore(text, offset).start - 1);
    const lacksColon =
      /multiline key|of a mapping entry/.test(error.reason) && BARE_WORD.test(text.slice(above.start, above.end));
    return lacksColon
      ? { message: 'this key has no colon after it', offset: above.start }
      : { message: error.reason, offset };
  }
}

/** The last line with text on it that starts at or before the offset. */
function lineBefore(text: string, offset: number): { start: number; end: number } {
  const end = text.slice(0, endOfLine(text, offset)).trimEnd().length;
  return { start: startOfLine(text, end), end };
}

import { once, query } from '../base/query';
import type { Location, SourceFile } from '../base/source-file';
import type { Dialect } from '../dialects/dialect';
import { dialectNamed, dialects } from '../dialects/engines';
import { detectDialect } from '../sql/detect-dialect';
import type { Script } from './handles';
import { chosenDialectAt, CONFIG_FILE } from './lens-config';
import { scriptFileOf } from './scripts';

interface ScriptDialect {
  readonly dialect: Dialect;
  readonly origin: 'comment' | 'config' | 'setting' | 'detected' | 'none';
  /** For the user, to follow "because". */
  readonly reason: string;
}

const COMMENT = /^[ \t]*(?:--|\/\*|\{#-?)[ \t]*dialect[ \t]*:[ \t]*([\w/-]+(?: server)?)/dim;

/** The location is the name's. `dialect` is undefined where the name is none that we know. */
export const dialectCommentIn = once(
  (file: SourceFile): { dialect: Dialect | undefined; location: Location } | undefined => {
    const [start, end] = COMMENT.exec(file.text)?.indices?.[1] ?? [];
    if (start === undefined || end === undefined) return undefined;
    return { dialect: dialectNamed(file.text.slice(start, end)), location: { file, start, end } };
  },
);

/** Stays the same object while the script is edited, unless its dialect changes. */
export const scriptDialectOf = query(
  (script: Script): ScriptDialect => {
    const { workspace, path } = script;
    const file = scriptFileOf(script);
    const commented = dialectCommentIn(file)?.dialect;
    if (commented) return { dialect: commented, origin: 'comment', reason: 'a comment in the file says so' };

    const chosen = chosenDialectAt(workspace, path);
    if (chosen)
      return { ...chosen, reason: `${chosen.origin === 'config' ? CONFIG_FILE : 'the dialect setting'} says so` };

    const detected = detectDialect(file);
    if (detected) return { dialect: detected.dialect, origin: 'detected', reason: `the file ${detected.evidence}` };

    return { dialect: dialects.generic, origin: 'none', reason: 'nothing in the file is particular to one engine' };
  },
  { same: (a, b) => a.dialect === b.dialect && a.reason === b.reason },
);

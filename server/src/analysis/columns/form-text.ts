import type { Form } from './form';

const LONGEST = 160;

/** Reads like SQL, for a message or a hover, and is cut short where it is long. */
export function formText(form: Form): string {
  let text = '';
  const write = (...pieces: readonly (string | Form)[]): void => {
    for (const piece of pieces) {
      if (text.length > LONGEST) return;
      if (typeof piece === 'string') text += piece;
      else write(...piecesOf(piece));
    }
  };
  write(form);
  return text.length > LONGEST ? `${text.slice(0, LONGEST)}…` : text;
}

const between = (forms: readonly Form[], separator: string): (string | Form)[] =>
  forms.slice(0, LONGEST).flatMap((form, index) => (index === 0 ? [form] : [separator, form]));

function piecesOf({ kind, name, args, table }: Form): (string | Form)[] {
  switch (kind) {
    case 'column':
      return [`${table?.node?.name ?? table?.name ?? ''}.${name}`];
    case 'string':
      return [`'${name.replaceAll("'", "''")}'`];
    case 'literal':
    case 'word':
    case 'unknown':
      return [name];
    case 'cast':
      return ['cast(', ...args, ` as ${name})`];
    case 'operation':
      if (args.length > 1) return ['(', ...between(args, ` ${name} `), ')'];
      return name.startsWith('is ') ? ['(', ...args, ` ${name})`] : [`${name} `, ...args];
    case 'either':
      return ['either(', ...between(args, ', '), ')'];
    case 'call':
    case 'other':
      return [`${name}(`, ...between(args, ', '), ')'];
  }
}

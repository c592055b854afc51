import { dialects } from '../../server/src/dialects/engines';
import { dottedName } from '../../server/src/sql/names';
import { parseSql } from '../../server/src/sql/parse';
import { forEachChild } from '../../server/src/sql/walk';

export const parse = (text: string, dialect = 'postgres') => parseSql(text, dialects[dialect]);

function labelOf(node) {
  switch (node.kind) {
    case 'column':
    case 'table':
      return dottedName(node.parts);
    case 'literal':
      return node.type === 'string' ? `'${node.value}'` : node.value;
    case 'parameter':
      return node.text;
    case 'keyword':
      return node.word.toUpperCase();
    case 'operation':
      return node.operator;
    case 'call':
      return `${node.name}()`;
    case 'cast':
      return `::${node.type.name}`;
    case 'interval':
      return `interval:${node.unit ?? ''}`;
    case 'field':
      return `.${node.field.name}`;
    case 'lambda':
      return `${node.parameters.map(({ name }) => name)}->`;
    case 'named':
    case 'cte':
      return `${node.name.name}=`;
    case 'item':
    case 'source':
      return [node.join, node.alias && `as:${node.alias.name}`].filter(Boolean).join(' ');
    case 'ordering':
      return node.descending ? 'desc' : '';
    case 'query':
      return '';
    case 'command':
      return node.verb;
    default:
      return node.kind;
  }
}

/** A tree in brackets, as in Lisp. A node that adds nothing to its one child is left out. */
export function outline(node): string {
  const parts = [labelOf(node)].filter(Boolean);
  forEachChild(node, (child) => parts.push(outline(child)));
  return parts.length === 1 ? parts[0] : `(${parts.join(' ')})`;
}

export const outlineOf = (text: string, dialect?: string) => parse(text, dialect).statements.map(outline).join('; ');

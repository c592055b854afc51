// `lineage --column NAME --readers`: all that reads a column, and what for.
import { styleText } from 'node:util';
import { idOf, type OwnedColumn } from '../../analysis/lineage/column-steps';
import { grouped } from '../../base/grouped';
import { wordList } from '../../base/word-list';
import { readingsBelow, type Reading } from '../../ide/columns/readers';
import { nameOf, nameOfPlace } from '../../ide/node-facts';
import { isNode } from '../../project/handles';
import { print, printableLine, printJson, shownPath } from '../output';

const readerOf = ({ reader }: Reading) =>
  isNode(reader)
    ? { kind: reader.kind, id: reader.id, name: nameOf(reader) }
    : { kind: 'script', id: null, name: shownPath(reader.path) };

function phraseOf({ use, into, configKey, isCertain }: Reading): string {
  switch (use) {
    case 'select':
      return into ? `makes ${nameOfPlace(into)} of it` : 'selects it';
    case 'join':
      return 'joins on it';
    case 'filter':
      return 'filters by it';
    case 'rows':
      return 'groups, orders or tells rows apart by it';
    case 'config':
      return `has it in its ${configKey ?? 'config'}`;
    case 'test':
      return isCertain ? 'tests it' : 'may test it';
    case 'exposure':
      return 'may read it';
    case 'unknown':
      return 'may read it in a part that the files do not show';
  }
}

function linesOf(readings: readonly Reading[]): string[] {
  return [...grouped(readings, ({ reader }) => reader).values()].flatMap((ofReader) => {
    const [first] = ofReader;
    if (!first) return [];
    const { kind, name } = readerOf(first);
    return printableLine(`  ${kind} ${name} ${wordList(ofReader.map(phraseOf))}`);
  });
}

const toJson = (reading: Reading): unknown => ({
  column: idOf(reading.of),
  ...readerOf(reading),
  file: shownPath(reading.reader.path),
  use: reading.use,
  into: reading.into ? idOf(reading.into) : null,
  config: reading.configKey ?? null,
  certain: reading.isCertain,
});

export function printReaders(starts: readonly OwnedColumn[], format: string): void {
  const readings = readingsBelow(starts);
  if (format === 'json') {
    printJson({ readers: readings.map(toJson) });
    return;
  }
  const byColumn = grouped(readings, ({ of }) => of);
  for (const start of starts.filter((each) => !byColumn.has(each))) print(`Nothing here reads ${nameOfPlace(start)}.`);
  for (const [place, ofColumn] of byColumn) {
    const lines = [styleText('bold', printableLine(nameOfPlace(place))), ...linesOf(ofColumn)];
    process.stdout.write(`${lines.join('\n')}\n`);
  }
}

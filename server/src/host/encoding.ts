// Files are UTF-8, unless a byte order mark says UTF-16, as SQL Server's tools write it.

const MARKS = [
  { label: 'utf-16le', mark: Buffer.from([0xff, 0xfe]), encode: (text: string) => Buffer.from(text, 'utf16le') },
  {
    label: 'utf-16be',
    mark: Buffer.from([0xfe, 0xff]),
    encode: (text: string) => Buffer.from(text, 'utf16le').swap16(),
  },
  { label: 'utf-8', mark: Buffer.from([0xef, 0xbb, 0xbf]), encode: (text: string) => Buffer.from(text) },
];

const markOf = (bytes: Buffer): (typeof MARKS)[number] | undefined =>
  MARKS.find(({ mark }) => mark.every((byte, index) => bytes[index] === byte));

export function decode(bytes: Buffer): string {
  const marked = markOf(bytes);
  return marked ? new TextDecoder(marked.label).decode(bytes) : bytes.toString();
}

/** Whether `decode` loses nothing. Bytes that are only the head of a file may end within a character. */
export function isDecodable(bytes: Buffer, isHead: boolean): boolean {
  try {
    new TextDecoder(markOf(bytes)?.label, { fatal: true }).decode(bytes, { stream: isHead });
    return true;
  } catch {
    return false;
  }
}

/** In the encoding of `original`, and with its byte order mark. */
export function encodeLike(original: Buffer, text: string): Buffer {
  const marked = markOf(original);
  return marked ? Buffer.concat([marked.mark, marked.encode(text)]) : Buffer.from(text);
}

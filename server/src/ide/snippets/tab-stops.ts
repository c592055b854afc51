// A template marks what the user fills in, and the marks become tab stops once the text around them is final.

const OPEN = '\uE000';
const CLOSE = '\uE001';

/** Fields with the same example are one tab stop, typed once. */
export const field = (example: string): string => OPEN + example + CLOSE;

/** In the snippet syntax of the Language Server Protocol. Stops are numbered as they first appear. */
export function withTabStops(text: string): string {
  const numbers = new Map<string, number>();
  return text.replace(/[\\$]/g, '\\$&').replace(/\uE000(.*?)\uE001/g, (_, example: string) => {
    if (!numbers.has(example)) numbers.set(example, numbers.size + 1);
    return `\${${String(numbers.get(example))}:${example.replaceAll('}', '\\}')}}`;
  });
}

/** As it reads before anything is typed. */
export const withExamples = (text: string): string => text.replace(/[\uE000\uE001]/g, '');

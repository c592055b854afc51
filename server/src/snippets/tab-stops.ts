// A template marks what the user fills in, and the marks become tab stops once the text around them is final.

/** Characters for private use stand before the role, before the example and after it. */
export const FIELD = /\uE000([^\uE002]*)\uE002([^\uE001]*)\uE001/g;

/** Fields with the same role are one tab stop, typed once. A name from the user's project needs a role of its own. */
export const field = (example: string, role = example): string => `\uE000${role}\uE002${example}\uE001`;

/** A column that only the user can name. No engine takes it as it stands, so it cannot pass for a real one. */
export const blank = (role: string): string => field(`<${role}>`, role);

/** In the snippet syntax of the Language Server Protocol. Stops are numbered as they first appear. */
export function withTabStops(text: string): string {
  const numbers = new Map<string, number>();
  return text.replace(/[\\$]/g, '\\$&').replace(FIELD, (_, role: string, example: string) => {
    if (!numbers.has(role)) numbers.set(role, numbers.size + 1);
    return `\${${String(numbers.get(role))}:${example.replaceAll('}', '\\}')}}`;
  });
}

/** As it reads before anything is typed. */
export const withExamples = (text: string): string => text.replace(FIELD, '$2');

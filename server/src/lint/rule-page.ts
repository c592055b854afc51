import type { Example, RuleText } from './rule';

const fenced = (name: string, text: string): string =>
  `\`\`\`${/\.ya?ml$/.test(name) ? 'yaml' : name.endsWith('.csv') ? 'csv' : 'sql'}\n${text.trim()}\n\`\`\``;

/** Files that `earlier` has already shown are left out. */
function exampleText({ engine, files, edit = {} }: Example, earlier?: Example): string[] {
  const fresh = Object.entries(files).filter(([name, text]) => earlier?.files[name] !== text);
  return [
    ...(engine && engine !== earlier?.engine ? [`On \`${engine}\`.`] : []),
    ...fresh.flatMap(([name, text]) => [`\`${name}\`:`, fenced(name, text)]),
    ...Object.entries(edit).flatMap(([name, text]) => [`\`${name}\` after the edit:`, fenced(name, text)]),
  ];
}

/** Markdown, for docs/rules, the editor's link and `refresh-lens explain`. */
export function rulePage({ name, severity, summary, harm, silent, bad, good, references = [] }: RuleText): string {
  const blocks = [
    `# ${name}`,
    `**${severity}**: ${summary}`,
    harm.trim(),
    ...(bad && good ? ['## Bad', ...exampleText(bad), '## Good', ...exampleText(good, bad)] : []),
    ...(silent ? ['## When it is silent', silent.trim()] : []),
    ...(references.length > 0 ? ['## References', references.map((each) => `- ${each}`).join('\n')] : []),
  ];
  return `${blocks.join('\n\n')}\n`;
}

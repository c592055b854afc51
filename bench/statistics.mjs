export const percentile = (samples, share) =>
  samples.toSorted((a, b) => a - b)[Math.min(samples.length - 1, Math.floor(samples.length * share))];

export const median = (samples) => percentile(samples, 0.5);

const rounded = (value) => Number(value.toPrecision(3)).toLocaleString('en');

export const duration = (ms) => (ms >= 1000 ? `${rounded(ms / 1000)} s` : `${rounded(ms)} ms`);

export const times = (ratio) => `${rounded(ratio)}×`;

export const megabytes = (amount) => `${Math.round(amount)} MB`;

/** The median, and the range around it. */
export const withSpread = (samples) =>
  samples.length === 1
    ? `${duration(samples[0])} (one run)`
    : `${duration(median(samples))} (${duration(Math.min(...samples))} to ${duration(Math.max(...samples))})`;

export function printTable(title, header, rows) {
  const lines = [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  console.log(`\n## ${title}\n\n${lines.join('\n')}`);
}

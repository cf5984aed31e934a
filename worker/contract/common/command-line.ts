/** Returns the command-line flag of parameter `key`: `k` is `-k`, `matchCutoff` is `--match-cutoff`. */
export function formatFlag(key: string, value = true): string {
  if (key.length === 1) return `-${key}`;
  return `--${value ? '' : 'no-'}${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Number formatting shared by the app, the command line and the report. */

export function formatCount(count: number): string {
  // `toLocaleString` would load locale data, which delays the start of every thread.
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `12 reads`, `1 read`. */
export function pluralize(count: number, singular: string, pluralForm = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : pluralForm}`;
}

/** Returns 0, not NaN, if `denominator` is 0. */
export function divideOrZero(numerator: number, denominator: number): number {
  return denominator ? numerator / denominator : 0;
}

export function formatPercent(fraction: number, digits = 1): string {
  const resolution = 10 ** -digits;
  return fraction > 0 && fraction * 100 < resolution / 2
    ? `<${resolution.toFixed(digits)}%`
    : `${(fraction * 100).toFixed(digits)}%`;
}

function formatWithUnit(amount: number, base: number, units: string[]): string {
  const power = Math.min(units.length - 1, Math.floor(Math.log(Math.max(1, amount)) / Math.log(base) + 1e-9));
  const value = amount / base ** power;
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${units[power]}`;
}

export const formatBytes = (bytes: number) => formatWithUnit(bytes, 1024, ['B', 'KB', 'MB', 'GB', 'TB']);
export const formatBases = (bases: number) => formatWithUnit(bases, 1000, ['bp', 'kbp', 'Mbp', 'Gbp', 'Tbp']);

export function formatDuration(seconds: number): string {
  if (seconds < 90) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** `A, B and 3 more`. */
export function formatTruncatedList(names: string[], maxCount: number): string {
  const suffix = names.length > maxCount ? ` and ${formatCount(names.length - maxCount)} more` : '';
  return names.slice(0, maxCount).join(', ') + suffix;
}

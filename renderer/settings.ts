/** Display text for job settings in forms and summaries. */
import { METHOD_TITLES } from '../worker/contract/jobs/build.ts';
import { ENCODING_TITLES } from '../worker/contract/data/encoding.ts';
import { MODEL_TITLES } from '../worker/contract/data/pcmer.ts';

/** Display labels for field keys and enum values that `formatKey` does not render well. */
export const LABELS: Record<string, string> = {
  ...METHOD_TITLES,
  ...ENCODING_TITLES,
  ...MODEL_TITLES,
  k: 'k-mer length',
  matchCutoff: 'Match cut-off (%)',
  counts: 'Count table',
  hostClassifier: 'Host classifier',
  verdicts: 'Species verdicts',
  trim: 'Trim reads',
  denoise: 'Sequence variants (ASVs)',
  default: 'Metamer’s, with safeguards',
  paper: 'As published',
  rank: 'Deepest rank',
  both: 'Both strands',
  forward: 'Forward strand only',
  none: 'Stop at the parent',
  all: 'Follow them all',
  random: 'Pick one at random',
  stride: 'Stride, k′',
  seed: 'Random seed',
};

/** Converts a camelCase key to a label: `matchCutoff` becomes `Match cutoff`. */
export function formatKey(key: string): string {
  const words = key.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return key.length === 1 ? key : words[0].toUpperCase() + words.slice(1);
}

export function pickKeys<Settings extends object>(settings: Settings, keys: string[]): Partial<Settings> {
  return Object.fromEntries(
    Object.entries(settings).filter(([key]) => keys.includes(key)),
  ) as Partial<Settings>;
}

/** Returns label and value text for the `keys` of `settings`, in that order. */
export function formatSettings(settings: object, keys: string[]): Record<string, string> {
  const formatValue = (value: unknown): string => {
    if (Array.isArray(value)) return value.join(', ');
    if (typeof value === 'boolean') return value ? 'Yes' : 'No';
    return LABELS[String(value)] ?? String(value ?? '');
  };
  const entries = Object.entries(pickKeys(settings, keys)).sort(
    ([a], [b]) => keys.indexOf(a) - keys.indexOf(b),
  );
  return Object.fromEntries(
    entries.map(([key, value]) => [LABELS[key] ?? formatKey(key), formatValue(value)]),
  );
}

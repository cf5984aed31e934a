/**
 * Why a read's prediction ends above the lowest rank. `none`: only its confidence limits it. Stored as the
 * index.
 */
export const REASONS = [
  'none',
  'too-short',
  'no-match',
  'tie',
  'low-complexity',
  'host',
  'related',
  'unsupported',
  'no-primer',
  'low-quality',
  'no-variant',
  'chimera',
] as const;
export const Reason = {
  none: 0,
  tooShort: 1,
  noMatch: 2,
  tie: 3,
  lowComplexity: 4,
  host: 5,
  related: 6,
  unsupported: 7,
  noPrimer: 8,
  lowQuality: 9,
  noVariant: 10,
  chimera: 11,
} as const;

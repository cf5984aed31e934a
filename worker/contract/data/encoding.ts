import * as z from 'zod';

export const ENCODINGS = ['pcmer', 'fcgr', 'walkim'] as const;
export type EncodingName = (typeof ENCODINGS)[number];
export const ENCODING_TITLES: Record<EncodingName, string> = {
  pcmer: 'PC-mer',
  fcgr: 'FCGR',
  walkim: 'WalkIm',
};

export const STRANDS = ['both', 'forward'] as const;

export const MAX_ENCODING_K = 16;

/** Each job adds its own default. */
export const strandParam = z
  .enum(STRANDS)
  .describe('With both, a sequence and its reverse complement get one vector. The paper uses forward.');

export const encodingSettingsSchema = z.object({
  encoding: z.enum(ENCODINGS),
  /** WalkIm has no k, and ignores it. */
  k: z.number(),
  strand: z.enum(STRANDS),
  /** PC-mer only: the paper's literal walk, which also counts the first k - 1 bases. */
  countWarmUp: z.boolean().optional(),
});
export type EncodingSettings = z.output<typeof encodingSettingsSchema>;

/** The width and height of the WalkIm image, in pixels. */
export const WALKIM_SIDE = 64;

/** Returns the feature count of a vector, including zero features. */
export function getVectorWidth({ encoding, k, strand }: EncodingSettings): number {
  if (encoding === 'walkim') return WALKIM_SIDE ** 2;
  if (encoding === 'fcgr') return 4 ** k;
  if (strand === 'forward') return 3 * 2 ** k;
  // Features that are their own reverse complement: palindromes in the third vector and, for even k, as many
  // in each of the other two.
  const unpairedCount = (k % 2 ? 1 : 3) * 2 ** Math.ceil(k / 2);
  return (3 * 2 ** k + unpairedCount) / 2;
}

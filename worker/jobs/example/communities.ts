import type { Random } from '../../runtime/random.ts';

/** Genera typical of three body sites, with synthetic relative weights. */
export const HABITATS: Record<string, Record<string, number>> = {
  gut: {
    Bacteroides: 34,
    Prevotella: 12,
    Ruminococcus: 10,
    Parabacteroides: 9,
    Bifidobacterium: 9,
    Alistipes: 7,
    Collinsella: 4,
    Lactobacillus: 3,
    Streptococcus: 2,
  },
  mouth: {
    Streptococcus: 30,
    Prevotella: 14,
    Veillonella: 13,
    Neisseria: 12,
    Fusobacterium: 8,
    Actinomyces: 7,
    Porphyromonas: 5,
    Capnocytophaga: 3,
  },
  skin: {
    Staphylococcus: 30,
    Propionibacterium: 28,
    Corynebacterium: 22,
    Anaerococcus: 6,
    Acinetobacter: 5,
    Streptococcus: 5,
  },
};

/** Excluded from the example's reference, to show how an unknown organism is reported. */
export const UNKNOWN_GENUS = 'Collinsella';

/** Returns the read count of each genus in one sample: the habitat's weights, each scaled by 0.5 to 2. */
export function sampleCommunity(
  habitat: string,
  readCount: number,
  random: Random,
): [genus: string, reads: number][] {
  const weights = Object.entries(HABITATS[habitat]).map(
    ([genus, weight]) => [genus, weight * 2 ** (2 * random.nextFloat() - 1)] as const,
  );
  const totalWeight = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return weights.map(([genus, weight]) => [genus, Math.round((readCount * weight) / totalWeight)]);
}

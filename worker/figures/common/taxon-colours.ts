import type { TaxonColours } from '../../contract/data/colours.ts';
import {
  toMinPercent,
  getCumulativeCount,
  type ResultInfo,
  type ConfidenceHistogram,
} from '../../contract/data/result.ts';
import { formatLineage, type Taxonomy } from '../../contract/data/taxonomy.ts';
import { isLight, PALETTE, getSeriesColour, mixWithGrey } from './palette.ts';

/** Maps a taxon's formatted lineage to its colour. */
export type TaxonColourScale = (lineage: string) => string;

interface CountedSample {
  histogram: ConfidenceHistogram;
  info: Pick<ResultInfo, 'reads' | 'confidenceMetric'>;
}

/** Up to `PALETTE.length` taxa for each rank, by descending abundance, so a parent precedes its children. */
function selectMostAbundantTaxa({ ranks }: Taxonomy, samples: CountedSample[]): number[] {
  const abundances = new Float64Array(ranks.length);
  for (const { histogram, info } of samples) {
    const percent = toMinPercent(info.confidenceMetric.threshold);
    histogram.taxa.forEach((taxon, row) => {
      // Counts at threshold 0 order the taxa that have no read at the default threshold.
      abundances[taxon] +=
        (getCumulativeCount(histogram, row, percent) + getCumulativeCount(histogram, row, 0) / 1000) /
        info.reads;
    });
  }
  const ordered = [...abundances.keys()]
    .filter((taxon) => abundances[taxon] > 0)
    .sort((a, b) => abundances[b] - abundances[a]);
  const countsByRank = new Map<string, number>();
  return ordered.filter((taxon) => {
    const rankPosition = countsByRank.get(ranks[taxon]) ?? 0;
    countsByRank.set(ranks[taxon], rankPosition + 1);
    return rankPosition < PALETTE.length;
  });
}

/**
 * Returns `existing` plus a colour for each of a run's most abundant taxa that has none. `samples` must be
 * all of the run's samples, not only the visible ones. A new taxon gets a hue unused by the run's other
 * abundant taxa of its rank, its parent's if possible, and in a second shade if a taxon of another run has
 * that hue.
 */
export function assignTaxonColours(
  existing: TaxonColours,
  taxonomy: Taxonomy,
  samples: CountedSample[],
): TaxonColours {
  const assigned = new Map(existing.map((entry) => [entry.lineage, entry]));
  const abundantTaxa = selectMostAbundantTaxa(taxonomy, samples).map((taxon) => ({
    lineage: formatLineage(taxonomy, taxon),
    rank: taxonomy.ranks[taxon],
    parent: formatLineage(taxonomy, taxonomy.parents[taxon]),
  }));
  for (const { lineage, rank, parent } of abundantTaxa) {
    if (assigned.has(lineage)) continue;
    const usedHues = abundantTaxa
      .filter((other) => other.rank === rank)
      .map((other) => assigned.get(other.lineage)?.hue);
    const freeHues = [...PALETTE.keys()].filter((hue) => !usedHues.includes(hue));
    const hue = freeHues.find((candidate) => candidate === assigned.get(parent)?.hue) ?? freeHues[0];
    const useCount = [...assigned.values()].filter(
      (other) => other.rank === rank && other.hue === hue,
    ).length;
    assigned.set(lineage, { lineage, rank, hue, shaded: useCount % 2 === 1 });
  }
  return [...assigned.values()];
}

const createSecondShade = (colour: string) =>
  isLight(colour) ? mixWithGrey(colour, 0, 0.3) : mixWithGrey(colour, 255, 0.22);

const hashText = (text: string) =>
  [...text].reduce((hash, character) => (31 * hash + character.charCodeAt(0)) % 9973, 0);

/**
 * A taxon with no assigned colour gets a tint of its nearest ancestor's, which depends on its lineage alone.
 */
export function createTaxonColourScale(assigned: TaxonColours): TaxonColourScale {
  const colours = new Map(
    assigned.map(({ lineage, hue, shaded }) => [
      lineage,
      shaded ? createSecondShade(getSeriesColour(hue)) : getSeriesColour(hue),
    ]),
  );
  function computeTint(lineage: string): string {
    const names = lineage.split(';');
    while (names.length && !colours.has(names.join(';'))) names.pop();
    const hash = hashText(lineage);
    return mixWithGrey(colours.get(names.join(';')) ?? getSeriesColour(hash), 225, 0.3 + 0.1 * (hash % 4));
  }
  return (lineage) => colours.get(lineage) ?? computeTint(lineage);
}

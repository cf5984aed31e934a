/**
 * A fixed, conservative confidence model for a panel of one marker gene that is too small to calibrate on. The
 * match cut-off does not suit such a panel, because the gene's conserved regions alone pass it.
 */
import type { LabelledSequences } from '../calibration/calibration-reads.ts';
import type { Calibration } from '../calibration/calibration.ts';
import { Feature, FEATURE_COUNT } from './calibration-features.ts';

/**
 * A read passes the threshold if distance / `distance` + distanceRatio / `ratio` is at most 1. The limits were
 * chosen on 40-genus panels of 16S genes. Other ranks have those of the nearest listed rank above them.
 */
const LIMITS: Record<string, { distance: number; ratio: number }> = {
  domain: { distance: 0.8, ratio: Infinity },
  class: { distance: 0.9, ratio: 1.6 },
  order: { distance: 0.8, ratio: 1 },
  family: { distance: 0.75, ratio: 0.7 },
  genus: { distance: 0.75, ratio: 0.52 },
  species: { distance: 0.1, ratio: 0.5 },
};
/** Log odds by which an exact match exceeds the threshold. */
const EXACT_MATCH_LOG_ODDS = 4;

const MAX_GENE_LENGTH = 3000;
const SAMPLE_SIZE = 50;
const PROBE_LENGTH = 20;

/** Whether the sequences are of gene length, and most share a probe with a sequence of another taxon. */
function isSingleGene({ taxa, examples, getSequence }: LabelledSequences): boolean {
  const sample = examples.filter((_, i) => i % Math.ceil(examples.length / SAMPLE_SIZE) === 0);
  const genes = sample.map((sequence) => Buffer.from(getSequence(sequence)).toString('latin1'));
  const isMajority = (count: number) => 2 * count > genes.length;
  if (isMajority(genes.filter(({ length }) => length > MAX_GENE_LENGTH).length)) return false;
  const probes = genes.map(
    (gene) =>
      new Set(Array.from({ length: gene.length - PROBE_LENGTH }, (_, i) => gene.slice(i, i + PROBE_LENGTH))),
  );
  const hasHomologue = (probeSet: Set<string>, i: number) =>
    probes.some((other, j) => taxa[sample[i]] !== taxa[sample[j]] && !probeSet.isDisjointFrom(other));
  return isMajority(probes.filter(hasHomologue).length);
}

/** Returns undefined unless the reference is of one gene and has genera. */
export function createPriorCalibration(
  labelled: LabelledSequences,
  threshold: number,
): Calibration | undefined {
  const { rankOrder } = labelled.taxonomy;
  if (!rankOrder.includes('genus') || !isSingleGene(labelled)) return undefined;
  let limits = LIMITS.domain;
  return rankOrder.map((rank) => {
    limits = Object.hasOwn(LIMITS, rank) ? LIMITS[rank] : limits;
    const weights = new Array<number>(FEATURE_COUNT).fill(0);
    weights[Feature.distance] = -EXACT_MATCH_LOG_ODDS / limits.distance;
    weights[Feature.distanceRatio] = -EXACT_MATCH_LOG_ODDS / limits.ratio;
    return {
      intercept: Math.log(threshold / (1 - threshold)) + EXACT_MATCH_LOG_ODDS,
      weights,
      maxDistance: 1,
    };
  });
}

/** The conservative confidence of a classifier whose reference is too small to calibrate on. */
import { isInClade, type Taxonomy } from '../../contract/data/taxonomy.ts';
import type { Neighbour } from './search.ts';

/** An assignment needs this identity to the taxon's nearest sequence: approximately genus level in 16S. */
export const MATCH_CUTOFF = 0.94;
/** Distance is multiplied by this at SPECIES_RANKS, so MATCH_CUTOFF corresponds to 99% identity. */
const SPECIES_STRICTNESS = 6;
const SPECIES_RANKS = ['species', 'subspecies', 'strain'];
/**
 * A genus also needs a distance of at most this fraction of the nearest other genus's. Identity alone accepts
 * any read from a conserved region. Chosen on 40-genus panels of 16S genes.
 */
const MAX_DISTANCE_RATIO = 0.4;

/** Returns the distance to `taxon`, which holds the nearest neighbour, on the scale of MATCH_CUTOFF. */
export function computePriorDistance(taxonomy: Taxonomy, taxon: number, neighbours: Neighbour[]): number {
  const [{ distance }] = neighbours;
  if (SPECIES_RANKS.includes(taxonomy.ranks[taxon])) return SPECIES_STRICTNESS * distance;
  if (taxonomy.ranks[taxon] !== 'genus' || distance === 0) return distance;
  const runnerUp = neighbours.find(
    (other) => !isInClade(taxonomy, other.taxon, taxon) && !isInClade(taxonomy, taxon, other.taxon),
  );
  const ratio = runnerUp ? distance / runnerUp.distance : 0;
  return Math.max(distance, ((1 - MATCH_CUTOFF) * ratio) / MAX_DISTANCE_RATIO);
}

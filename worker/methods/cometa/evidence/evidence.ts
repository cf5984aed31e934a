import { getCalledTaxon } from '../../../classifier/calls.ts';
import type { TaxonEvidence } from '../../../contract/queries/cometa.ts';
import type { KmerCounts } from '../../../contract/data/cometa.ts';
import { toMinPercent } from '../../../contract/data/result.ts';
import { ROOT, type Taxonomy } from '../../../contract/data/taxonomy.ts';
import type { CometaCalls } from '../score/calls.ts';

const MIN_FLAGGED_READS = 20;
/** Maximum k-mer count of a single locus: an operon or a small plasmid. */
const MAX_LOCUS_KMERS = 10_000;
/** Maximum ratio of observed k-mers to those expected from the same reads placed uniformly on the genome. */
const MAX_BREADTH_RATIO = 0.15;

/** Accumulates a sample's calls, to compare observed k-mers with classified reads per taxon. */
export class EvidenceBuilder {
  private readonly taxonomy: Taxonomy;
  private readonly k: number;
  private readonly minPercent: number;
  private readonly readCounts: Float64Array;
  private readonly matchedKmers: Float64Array;
  /** By taxon: 1 if it is the prediction of a read, at any confidence. */
  private readonly isPredicted: Uint8Array;

  constructor(taxonomy: Taxonomy, k: number, threshold: number) {
    this.taxonomy = taxonomy;
    this.k = k;
    this.minPercent = toMinPercent(threshold);
    this.readCounts = new Float64Array(taxonomy.parents.length);
    this.matchedKmers = new Float64Array(taxonomy.parents.length);
    this.isPredicted = new Uint8Array(taxonomy.parents.length);
  }

  add(calls: CometaCalls): void {
    const { taxonomy, k, minPercent, readCounts, matchedKmers } = this;
    for (let record = 0; record < calls.taxa.length; record++) {
      this.isPredicted[calls.taxa[record]] = 1;
      const taxon = getCalledTaxon(taxonomy, calls, record, minPercent);
      if (taxon === ROOT) continue;
      const score = calls.scores[record * taxonomy.height + taxonomy.depths[taxon] - 1];
      readCounts[taxon]++;
      matchedKmers[taxon] += Math.max(1, score - calls.spanCounts[2 * record] * (k - 1));
    }
  }

  /**
   * Marker-gene reads cover one locus by design, so low breadth is flagged only if `isGenomeReference`. They also
   * share conserved k-mers with nearly every taxon, so only the taxa that they predict get a row.
   */
  finish(referenceKmers: KmerCounts, observedKmers: KmerCounts, isGenomeReference: boolean): TaxonEvidence[] {
    const { readCounts, matchedKmers, isPredicted } = this;
    const { parents } = this.taxonomy;
    const rows: TaxonEvidence[] = [];
    for (let taxon = parents.length - 1; taxon > ROOT; taxon--) {
      readCounts[parents[taxon]] += readCounts[taxon];
      matchedKmers[parents[taxon]] += matchedKmers[taxon];
      isPredicted[parents[taxon]] |= isPredicted[taxon];
      if (!observedKmers.totalKmers[taxon] || !(isGenomeReference || isPredicted[taxon])) continue;
      const [kmers, uniqueKmers, observedUniqueKmers] = [
        referenceKmers.totalKmers[taxon],
        referenceKmers.uniqueKmers[taxon],
        observedKmers.uniqueKmers[taxon],
      ];
      const expectedKmers = -uniqueKmers * Math.expm1(-matchedKmers[taxon] / kmers);
      const isNarrow = observedUniqueKmers < Math.min(MAX_LOCUS_KMERS, MAX_BREADTH_RATIO * expectedKmers);
      const lowCoverageBreadth = isGenomeReference && readCounts[taxon] >= MIN_FLAGGED_READS && isNarrow;
      rows.push({
        taxon,
        kmers,
        observedKmers: observedKmers.totalKmers[taxon],
        uniqueKmers,
        observedUniqueKmers,
        lowCoverageBreadth,
      });
    }
    return rows.reverse();
  }
}

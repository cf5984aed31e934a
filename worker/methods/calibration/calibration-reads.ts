/**
 * Simulates reads of known origin for calibration, each with the reference sequences to hold out while it is
 * classified.
 */
import { sum } from '../../contract/common/numbers.ts';
import { getAncestorsAtRank, getTaxonPath, ROOT, type Taxonomy } from '../../contract/data/taxonomy.ts';
import { Random } from '../../runtime/random.ts';
import { getRankIndices } from './calibration.ts';
import { countCladeSizes } from './clade-sizes.ts';
import { addSequencingErrors, addStrainVariants, sampleFragment } from './read-simulator.ts';

export interface SequenceLabels {
  taxonomy: Taxonomy;
  taxa: Int32Array;
  ids: string[];
  /** Indices of the sequences from which reads may be simulated. */
  examples: number[];
}

export interface LabelledSequences extends SequenceLabels {
  getSequence(sequence: number): Uint8Array;
}

export interface CalibrationRead {
  read: Uint8Array;
  source: number;
  /** Indices of the held-out sequences. Reads with the same held-out set share the array. */
  heldOut: number[];
  /** Deepest taxon in the source's lineage that still has a sequence. */
  knownTaxon: number;
  /**
   * `check`: the full, error-free source, used to check its label and excluded from fitting.
   * `retained`: the read is from another strain of the source, which stays in the reference.
   */
  kind: 'held-out' | 'check' | 'retained';
}

/** What fitting needs of a `CalibrationRead`. It keeps neither the read nor the reference in memory. */
export interface ReadOrigin extends Omit<CalibrationRead, 'read' | 'heldOut'> {
  readLength: number;
}

export function getReadOrigin({ read, source, knownTaxon, kind }: CalibrationRead): ReadOrigin {
  return { readLength: read.length, source, knownTaxon, kind };
}

const TARGET_READ_COUNT = 30_000;
/** With longer sequences, the counts of reads, label checks and folds shrink in proportion, to bound the cost. */
const MAX_FULL_EFFORT_LENGTH = 2000;
const MIN_EFFORT = 0.1;
const MAX_READS_PER_SOURCE = 30;
const MAX_LABEL_CHECKS = 10_000;
const MAX_CHECK_LENGTH = 3000;
/**
 * Prior odds that the organism of a read is in the reference. They are even for a full-length 16S gene, and
 * lower for shorter reads, which often match a relative exactly.
 */
const getRetainedOdds = (readLength: number) => Math.min(1, Math.max(0.08, (readLength / 1400) ** 1.5));

/**
 * Minimum fraction of reads whose genus is held out entirely. It is divided by 4 for each rank above genus.
 */
const NOVEL_GENUS_FRACTION = 0.15;
/**
 * Fraction of the target that always comes from taxa with several sequences, however many singletons there
 * are.
 */
const MIN_CLADE_HOLDOUT_FRACTION = 0.05;

const FOLD_COUNT = 5;
const MIN_SEQUENCE_COUNT = 50;
const MIN_TAXON_COUNT = 5;

/** Returns the reason that the reference is too small to calibrate on, or undefined. */
export function getCalibrationSkipReason({ taxa, examples }: LabelledSequences): string | undefined {
  const labels = examples.map((sequence) => taxa[sequence]);
  if (labels.length < MIN_SEQUENCE_COUNT)
    return `the reference has fewer than ${MIN_SEQUENCE_COUNT} sequences`;
  if (new Set(labels).size < MIN_TAXON_COUNT) return `the reference has fewer than ${MIN_TAXON_COUNT} taxa`;
  return undefined;
}

/** Returns the ranks at which most sequences are alone in their taxon, such as species among type strains. */
export function findSingletonRanks({ taxonomy, taxa, examples }: SequenceLabels): string[] {
  const sizes = countCladeSizes(taxonomy, taxa);
  return taxonomy.rankOrder.filter((rank) => {
    const ancestors = getAncestorsAtRank(taxonomy, rank);
    const clades = examples.map((sequence) => ancestors[taxa[sequence]]).filter((clade) => clade !== ROOT);
    return 2 * clades.filter((clade) => sizes[clade] === 1).length > clades.length;
  });
}

/** Returns a predicate for whether a sequence's label reaches a rank. Below it, its reads are uninformative. */
export function createLabelDepthFilter({ taxonomy, taxa }: SequenceLabels) {
  const rankIndices = getRankIndices(taxonomy);
  return (sequence: number, rankIndex: number): boolean => rankIndex <= rankIndices[taxa[sequence]];
}

export class CalibrationReadPlanner {
  private readonly labelled: LabelledSequences;
  private readonly random: Random;
  private readonly sizes: Int32Array;
  private readonly examples: number[];
  /** By sequence. Only the bases of examples are available. */
  private readonly isExample: Uint8Array;
  /** By rank: the probability that a read's entire clade at that rank is held out. */
  private readonly cladeHoldoutProbabilities: Map<string, number>;
  /** All sequence indices by taxon, so that a clade is a range and relatives are adjacent. */
  private readonly sequencesByTaxon: Int32Array;
  /** Fraction of the usual number of reads. */
  private readonly effort: number;
  private readonly membersByClade = new Map<number, number[]>();

  /** `maxEffort` is below 1 if the method scores reads unusually slowly on this reference. */
  constructor(labelled: LabelledSequences, seed: number, maxEffort = 1) {
    this.labelled = labelled;
    this.random = new Random(seed);
    this.sizes = countCladeSizes(labelled.taxonomy, labelled.taxa);
    this.examples = this.random.shuffle([...labelled.examples]);
    this.isExample = new Uint8Array(labelled.taxa.length);
    for (const example of this.examples) this.isExample[example] = 1;
    const lengths = this.examples
      .slice(0, MIN_SEQUENCE_COUNT)
      .map((example) => labelled.getSequence(example).length);
    this.effort = Math.max(
      MIN_EFFORT,
      Math.min(maxEffort, (MAX_FULL_EFFORT_LENGTH * lengths.length) / sum(lengths)),
    );
    this.cladeHoldoutProbabilities = this.computeCladeHoldoutProbabilities();
    const { taxa } = labelled;
    this.sequencesByTaxon = Int32Array.from(taxa.keys()).sort((a, b) => taxa[a] - taxa[b] || a - b);
  }

  /**
   * For a classifier that can exclude references without retraining: each read holds out the minimum number
   * of sequences.
   */
  planLeaveOneOut(): CalibrationRead[] {
    const { taxonomy, taxa } = this.labelled;
    const sources = this.examples.slice(0, this.effort * TARGET_READ_COUNT);
    const heldOutReads = sources.flatMap((source, sourceIndex): CalibrationRead[] => {
      const sourceOnly = [source];
      let knownTaxon = taxa[source];
      while (this.sizes[knownTaxon] === 1) knownTaxon = taxonomy.parents[knownTaxon];
      const calibrationReads = this.simulateReads(source, sources.length).map((read) => {
        const clade = this.sampleHeldOutClade(source);
        return clade === undefined || this.sizes[clade] === 1
          ? { read, source, heldOut: sourceOnly, knownTaxon, kind: 'held-out' as const }
          : {
              read,
              source,
              heldOut: this.getCladeMembers(clade),
              knownTaxon: this.findRemainingAncestor(clade),
              kind: 'held-out' as const,
            };
      });
      return sourceIndex < this.effort * MAX_LABEL_CHECKS
        ? [...calibrationReads, this.createLabelCheck(source, sourceOnly, knownTaxon)]
        : calibrationReads;
    });
    return [...heldOutReads, ...this.planRetainedReads(sources, [], sources.length)];
  }

  /**
   * For a classifier that must be retrained: the fewest folds that hold out about `fullSequenceCount`
   * sequences.
   */
  planFolds(fullSequenceCount: number): CalibrationRead[][] {
    const targetSequenceCount = Math.ceil(this.effort * fullSequenceCount);
    const { taxonomy, taxa } = this.labelled;
    const foldSize = Math.min(targetSequenceCount, Math.ceil(this.examples.length / FOLD_COUNT));
    const foldCount = Math.min(FOLD_COUNT, Math.round(targetSequenceCount / foldSize));
    return Array.from({ length: foldCount }, (_, fold) => {
      const sources = this.examples.slice(fold * foldSize, (fold + 1) * foldSize);
      const heldOut = this.addHeldOutClades(sources);
      const heldOutSizes = countCladeSizes(
        taxonomy,
        Int32Array.from(heldOut, (sequence) => taxa[sequence]),
      );
      const heldOutReads = sources.flatMap((source) => {
        let knownTaxon = taxa[source];
        while (heldOutSizes[knownTaxon] === this.sizes[knownTaxon]) knownTaxon = taxonomy.parents[knownTaxon];
        const reads = this.simulateReads(source, foldSize * foldCount);
        return [
          ...reads.map((read) => ({ read, source, heldOut, knownTaxon, kind: 'held-out' as const })),
          this.createLabelCheck(source, heldOut, knownTaxon),
        ];
      });
      const heldOutSet = new Set(heldOut);
      const retained = this.examples.filter((example) => !heldOutSet.has(example));
      return [
        ...heldOutReads,
        ...this.planRetainedReads(
          this.random.shuffle(retained).slice(0, foldSize),
          heldOut,
          foldSize * foldCount,
        ),
      ];
    });
  }

  /**
   * Returns `sources` plus entire clades, until the target fraction of the fold belongs to taxa absent from
   * training.
   */
  private addHeldOutClades(sources: number[]): number[] {
    const { taxonomy, taxa } = this.labelled;
    const heldOut = new Set(sources);
    const foldSizes = countCladeSizes(
      taxonomy,
      Int32Array.from(sources, (source) => taxa[source]),
    );
    for (const [rank, probability] of this.cladeHoldoutProbabilities) {
      let remainingCount = probability * sources.length;
      const clades = [...foldSizes.keys()].filter(
        (clade) =>
          taxonomy.ranks[clade] === rank && foldSizes[clade] > 0 && foldSizes[clade] < this.sizes[clade],
      );
      for (const clade of this.random.shuffle(clades)) {
        if (foldSizes[clade] > 2 * remainingCount || 2 * (heldOut.size + this.sizes[clade]) > taxa.length)
          continue;
        for (const member of this.getCladeMembers(clade)) heldOut.add(member);
        remainingCount -= foldSizes[clade];
      }
    }
    return [...heldOut];
  }

  /**
   * Holding out a singleton already removes its taxon. Computes, by rank, the additional probability needed
   * to reach the target.
   */
  private computeCladeHoldoutProbabilities(): Map<string, number> {
    const { rankOrder, ranks } = this.labelled.taxonomy;
    const genusIndex = rankOrder.includes('genus') ? rankOrder.indexOf('genus') : rankOrder.length - 1;
    let ancestorProbability = 0;
    return new Map(
      rankOrder.map((rank, rankIndex) => {
        const targetFraction = NOVEL_GENUS_FRACTION / 4 ** Math.max(0, genusIndex - rankIndex);
        const singletonCount = ranks.filter(
          (other, taxon) => other === rank && this.sizes[taxon] === 1,
        ).length;
        const probability = Math.max(
          MIN_CLADE_HOLDOUT_FRACTION * targetFraction,
          targetFraction - singletonCount / this.sizes[ROOT] - ancestorProbability,
        );
        ancestorProbability += probability;
        return [rank, probability];
      }),
    );
  }

  private sampleHeldOutClade(source: number): number | undefined {
    const { taxonomy, taxa } = this.labelled;
    let draw = this.random.nextFloat();
    const clade = getTaxonPath(taxonomy, taxa[source]).find(
      (taxon) => (draw -= this.cladeHoldoutProbabilities.get(taxonomy.ranks[taxon])!) < 0,
    );
    return clade !== undefined && this.sizes[clade] < this.sizes[ROOT] ? clade : undefined;
  }

  /** The nearest ancestor that has sequences outside the clade. */
  private findRemainingAncestor(clade: number): number {
    let taxon = clade;
    while (this.sizes[taxon] === this.sizes[clade]) taxon = this.labelled.taxonomy.parents[taxon];
    return taxon;
  }

  /** Returns the number of sequences whose taxon index is below `taxon`. */
  private countSequencesBefore(taxon: number): number {
    let [low, high] = [0, this.sequencesByTaxon.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.labelled.taxa[this.sequencesByTaxon[middle]] < taxon) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  private getCladeMembers(clade: number): number[] {
    return this.membersByClade.getOrInsertComputed(clade, () => {
      const start = this.countSequencesBefore(clade);
      return Array.from(this.sequencesByTaxon.subarray(start, start + this.sizes[clade]));
    });
  }

  /** Returns a random example of the smallest clade that has more than the sequences of `taxon`, which has an example. */
  private sampleRelative(taxon: number): Uint8Array {
    const clade = this.sizes[taxon] < this.sizes[ROOT] ? this.findRemainingAncestor(taxon) : ROOT;
    const start = this.countSequencesBefore(clade);
    let offset = this.random.nextInt(this.sizes[clade]);
    while (!this.isExample[this.sequencesByTaxon[start + offset]]) offset = (offset + 1) % this.sizes[clade];
    return this.labelled.getSequence(this.sequencesByTaxon[start + offset]);
  }

  private sampleFragments(source: number, sourceCount: number): Uint8Array[] {
    const bases = this.labelled.getSequence(source);
    const length = Math.min(
      MAX_READS_PER_SOURCE,
      Math.round((this.effort * TARGET_READ_COUNT) / sourceCount),
    );
    return Array.from({ length }, () => sampleFragment(bases, this.random));
  }

  private simulateReads(source: number, sourceCount: number): Uint8Array[] {
    return this.sampleFragments(source, sourceCount).map((fragment) =>
      addSequencingErrors(fragment, this.random),
    );
  }

  private planRetainedReads(sources: number[], heldOut: number[], sourceCount: number): CalibrationRead[] {
    const { random } = this;
    return sources.flatMap((source) => {
      const knownTaxon = this.labelled.taxa[source];
      return this.sampleFragments(source, sourceCount)
        .filter(({ length }) => random.nextFloat() < getRetainedOdds(length))
        .map((fragment) => {
          const read = addSequencingErrors(
            addStrainVariants(fragment, this.sampleRelative(knownTaxon), random),
            random,
          );
          return { read, source, heldOut, knownTaxon, kind: 'retained' };
        });
    });
  }

  private createLabelCheck(source: number, heldOut: number[], knownTaxon: number): CalibrationRead {
    return {
      read: this.labelled.getSequence(source).subarray(0, MAX_CHECK_LENGTH),
      source,
      heldOut,
      knownTaxon,
      kind: 'check',
    };
  }
}

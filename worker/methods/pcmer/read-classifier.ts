/** The per-thread part of a PC-mer classifier: converts reads to evidence, and evidence to calls. */
import { createEmptyCalls, TIED_SPECIES_WIDTH, type Calls } from '../../classifier/calls.ts';
import {
  createCalibrator,
  allocateEvidence,
  MIN_LONG_READ_LENGTH,
  type Calibration,
  type Evidence,
} from '../calibration/calibration.ts';
import { createApparentSizeLookup, countCladeSizes } from '../calibration/clade-sizes.ts';
import { Reason } from '../../contract/data/reason.ts';
import {
  getAncestorsAtRank,
  isInClade,
  findLowestCommonAncestor,
  getTaxonPath,
  ROOT,
  type Taxonomy,
} from '../../contract/data/taxonomy.ts';
import { getSequence } from '../../io/batch.ts';
import type { FeatureIndex } from './feature-index.ts';
import { Feature, FEATURE_COUNT, NeighbourFeatureExtractor } from './features.ts';
import { locateGenes } from './gene-locator.ts';
import { computePriorDistance } from './prior-distance.ts';
import type { ModelPredictor } from './learning.ts';
import { NeighbourSearch, type Neighbour, type Neighbourhood, type Reads, type Scratch } from './search.ts';

/** A read that is more distant than this is probably of none of the species that tie. */
const MAX_TIED_SPECIES_DISTANCE = 0.03;

export interface ClassifierSetup {
  index: FeatureIndex;
  taxonomy: Taxonomy;
  /** By sequence. */
  taxa: Int32Array;
  /** Without it, confidence is 1 - `computePriorDistance`. */
  calibration?: Calibration;
  /** Assign every read that has any candidate, however poor the match. */
  acceptsAnyMatch: boolean;
}

export class ReadClassifier {
  readonly search: NeighbourSearch;
  /** The learner that makes the predictions. Without one, the neighbours vote. */
  predictor?: ModelPredictor;
  private readonly setup: ClassifierSetup;
  /** Number of sequences in each clade, excluding held-out ones. */
  private readonly sizes: Int32Array;
  private readonly getCladeSize: (taxon: number) => number;
  private readonly calibrate?: ReturnType<typeof createCalibrator>;
  private readonly speciesByTaxon: Int32Array;
  private heldOut: number[] = [];

  constructor(setup: ClassifierSetup, scratch: Scratch) {
    this.setup = setup;
    this.search = new NeighbourSearch(setup.index, scratch, setup.acceptsAnyMatch);
    const fullSizes = countCladeSizes(setup.taxonomy, setup.taxa);
    const getApparentSize = createApparentSizeLookup(setup.taxonomy, fullSizes);
    this.sizes = fullSizes.slice();
    this.getCladeSize = (taxon) => getApparentSize(taxon, this.sizes[taxon]);
    this.speciesByTaxon = getAncestorsAtRank(setup.taxonomy, 'species');
    this.calibrate = setup.calibration && createCalibrator(setup.calibration, setup.taxonomy);
  }

  /** Returns the evidence for up to `QUERY_BATCH_SIZE` reads, each with the references `heldOutByRead[read]` excluded. */
  scoreHeldOutReads(reads: Reads, heldOutByRead: number[][]): Evidence {
    const evidence = allocateEvidence(reads.count, this.setup.taxonomy.height, FEATURE_COUNT);
    this.search.rankCandidates(reads, 0, reads.count, heldOutByRead);
    for (let record = 0; record < reads.count; record++) {
      if (heldOutByRead[record] !== this.heldOut) {
        this.addToCladeSizes(this.heldOut, 1);
        this.heldOut = heldOutByRead[record];
        this.addToCladeSizes(this.heldOut, -1);
      }
      this.extractEvidence(reads, record, this.search.findNeighbours(reads, record), evidence);
    }
    return evidence;
  }

  /** Takes up to `QUERY_BATCH_SIZE` records. */
  classify(fullReads: Reads): Calls {
    const reads = locateGenes(this.search, fullReads);
    this.search.rankCandidates(reads, 0, reads.count);
    const { height } = this.setup.taxonomy;
    const calls = createEmptyCalls(reads.count, height);
    const evidence = { ...allocateEvidence(reads.count, height, FEATURE_COUNT), taxa: calls.taxa };
    for (let record = 0; record < reads.count; record++) {
      const neighbourhood = this.search.findNeighbours(reads, record);
      if (this.calibrate)
        calls.reasons[record] = this.extractEvidence(reads, record, neighbourhood, evidence);
      else this.callByIdentity(reads, record, neighbourhood, calls);
      this.writeTiedSpecies(neighbourhood, record, calls);
    }
    this.calibrate?.(evidence, calls.confidence);
    return calls;
  }

  private writeTiedSpecies({ neighbours, columnCount }: Neighbourhood, record: number, calls: Calls): void {
    if (!(neighbours[0]?.distance <= MAX_TIED_SPECIES_DISTANCE)) return;
    // Distances are imputed where a reference is truncated, so half a difference counts as equal.
    const maxDistance = neighbours[0].distance + 0.5 / columnCount;
    const species: number[] = [];
    for (const { taxon, distance } of neighbours) {
      if (distance > maxDistance) break;
      const ancestor = this.speciesByTaxon[taxon];
      if (ancestor !== ROOT && !species.includes(ancestor)) species.push(ancestor);
    }
    if (species.length < 2) return;
    calls.tiedSpecies ??= new Int32Array(calls.taxa.length * TIED_SPECIES_WIDTH);
    calls.tiedSpecies.set(
      species.sort((a, b) => a - b).slice(0, TIED_SPECIES_WIDTH),
      record * TIED_SPECIES_WIDTH,
    );
  }

  private addToCladeSizes(sequences: number[], increment: number): void {
    const { taxa, taxonomy } = this.setup;
    for (const sequence of sequences) {
      for (let taxon = taxa[sequence]; taxon !== ROOT; taxon = taxonomy.parents[taxon])
        this.sizes[taxon] += increment;
    }
  }

  /** Returns the read's `Reason`. */
  private extractEvidence(
    reads: Reads,
    record: number,
    neighbourhood: Neighbourhood,
    evidence: Evidence,
  ): number {
    const { taxonomy } = this.setup;
    const rowLength = taxonomy.height * FEATURE_COUNT;
    const features = evidence.features.subarray(record * rowLength, (record + 1) * rowLength);
    if (neighbourhood.reason !== Reason.none) {
      features.fill(1);
      evidence.taxa[record] = this.predictWithoutMatch(reads, record);
      return evidence.taxa[record] === ROOT ? neighbourhood.reason : Reason.none;
    }
    evidence.isLongRead[record] = Number(neighbourhood.columnCount >= MIN_LONG_READ_LENGTH);
    const extractor = new NeighbourFeatureExtractor(this.search, taxonomy, neighbourhood);
    const prediction = (evidence.taxa[record] =
      this.predictor?.predictTaxon(this.search.getSegments()) ?? extractor.voteForTaxon());
    extractor.writeLineageFeatures(prediction, this.getCladeSize, features);
    this.predictor?.computeMargins(prediction, taxonomy).forEach((margin, depthIndex) => {
      features[depthIndex * FEATURE_COUNT + Feature.learnerMargin] = Math.asinh(margin);
    });
    return prediction === ROOT ? Reason.noMatch : Reason.none;
  }

  /** Under the published rule, a learner also assigns a read that matches no reference. */
  private predictWithoutMatch(reads: Reads, record: number): number {
    if (!this.setup.acceptsAnyMatch || !this.predictor) return ROOT;
    const mates = Array.from({ length: reads.mates }, (_, mate) =>
      getSequence(reads, record * reads.mates + mate),
    );
    return mates.some((mate) => mate.length) ? this.predictor.predictTaxon(mates) : ROOT;
  }

  private callByIdentity(
    reads: Reads,
    record: number,
    { reason, neighbours }: Neighbourhood,
    calls: Calls,
  ): void {
    const { taxonomy } = this.setup;
    if (reason !== Reason.none) {
      calls.taxa[record] = this.predictWithoutMatch(reads, record);
      if (calls.taxa[record] === ROOT) calls.reasons[record] = reason;
      return;
    }
    const prediction = (calls.taxa[record] =
      this.predictor?.predictTaxon(this.search.getSegments()) ?? this.findConsensusTaxon(neighbours));
    if (!this.predictor && prediction !== neighbours[0].taxon) calls.reasons[record] = Reason.tie;
    let percent = 100;
    getTaxonPath(taxonomy, prediction).forEach((taxon, depthIndex) => {
      const nearest = neighbours.find((neighbour) => isInClade(taxonomy, neighbour.taxon, taxon));
      // A learner's prediction gets confidence 0 at ranks where another taxon is nearer.
      if (nearest?.distance !== neighbours[0].distance) return;
      percent = Math.min(percent, Math.max(0, 100 - 100 * computePriorDistance(taxonomy, taxon, neighbours)));
      calls.confidence[record * taxonomy.height + depthIndex] = percent;
    });
  }

  /** Returns the lowest common ancestor of the neighbours at the minimum distance. */
  private findConsensusTaxon(neighbours: Neighbour[]): number {
    return neighbours
      .filter(({ distance }) => distance === neighbours[0].distance)
      .map(({ taxon }) => taxon)
      .reduce((a, b) => findLowestCommonAncestor(this.setup.taxonomy, a, b));
  }
}

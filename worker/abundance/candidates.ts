/** The read classes of a sample, indexed by species, with the set of species detected so far. */
import {
  CandidateKind,
  CHANCE_BIN,
  ClassField,
  FIELD_COUNT,
  getRateBin,
  FIRST_BIN_RATE,
  MatchField,
  type ReadClasses,
} from '../classifier/read-classes.ts';
import { createMatchSums, MATCH_SUM_FIELDS, type MatchSums } from './identity.ts';

/** Sums over the reads that a species matches better than the detected species do. */
export interface SpeciesReads extends MatchSums {
  bases: number;
  /** Its matching k-mers beyond those of the best detected species. */
  gainedKmers: number;
  /** The reads that no other species matches equally well. */
  untiedReadCount: number;
  /** The last match-rate bin whose reads count. */
  cutoffBin: number;
  /** The reads of the later bins. */
  weakReads: MatchSums;
  /** By detected species: the reads of which both are candidates. */
  sharedReadCounts: Map<number, number>;
}

/** A later cut-off bin means that the species' own reads commonly match in one k-mer only, as unrelated DNA does. */
const MAX_ROUNDED_BIN = 2;

/** A match is a key word of a class: one candidate species. */
export class CandidateIndex {
  readonly classes: ReadClasses;
  readonly detected = new Set<number>();
  /** By species: pairs of (class, match), for the classes that are not chance matches. */
  private readonly matchesBySpecies = new Map<number, number[]>();

  constructor(classes: ReadClasses) {
    this.classes = classes;
    const { keys, keyStarts } = classes;
    for (let index = 0; index < classes.count; index++) {
      if (this.getBin(index) === CHANCE_BIN) continue;
      for (let match = keyStarts[index] + 1; match < keyStarts[index + 1]; match++) {
        if ((keys[match] & 3) !== CandidateKind.clade)
          this.matchesBySpecies.getOrInsert(keys[match] >> 2, []).push(index, match);
      }
    }
  }

  /** The species that are the best match of some read, in ascending order. */
  listSpecies(): number[] {
    const isBest = (match: number, offset: number) =>
      offset % 2 === 1 && this.getKind(match) === CandidateKind.best;
    return [...this.matchesBySpecies.keys()]
      .filter((species) => this.matchesBySpecies.get(species)!.some(isBest))
      .sort((a, b) => a - b);
  }

  getBin(index: number): number {
    return this.classes.keys[this.classes.keyStarts[index]];
  }

  getClassSum(index: number, field: number): number {
    return this.classes.sums[FIELD_COUNT * this.classes.keyStarts[index] + field];
  }

  listMatches(index: number): number[] {
    const { keyStarts } = this.classes;
    const matches = [];
    for (let match = keyStarts[index] + 1; match < keyStarts[index + 1]; match++) matches.push(match);
    return matches;
  }

  getTaxon(match: number): number {
    return this.classes.keys[match] >> 2;
  }

  getKind(match: number): number {
    return this.classes.keys[match] & 3;
  }

  getMatchSum(match: number, field: number): number {
    return this.classes.sums[FIELD_COUNT * match + field];
  }

  /** The best match of a detected species in class `index`, other than `excludedMatch`; -1 if there is none. */
  private findBestDetected(index: number, excludedMatch: number): number {
    const { keyStarts } = this.classes;
    let best = -1;
    for (let match = keyStarts[index] + 1; match < keyStarts[index + 1]; match++) {
      if (match === excludedMatch || !this.detected.has(this.getTaxon(match))) continue;
      if (best < 0 || this.getMatchSum(match, MatchField.score) > this.getMatchSum(best, MatchField.score))
        best = match;
    }
    return best;
  }

  /** The bases that `species` would explain beyond the other detected species. */
  computeGain(species: number): number {
    const pairs = this.matchesBySpecies.get(species)!;
    let gain = 0;
    for (let offset = 0; offset < pairs.length; offset += 2) {
      const other = this.findBestDetected(pairs[offset], pairs[offset + 1]);
      const otherScore = other < 0 ? 0 : this.getMatchSum(other, MatchField.score);
      gain += Math.max(0, this.getMatchSum(pairs[offset + 1], MatchField.score) - otherScore);
    }
    return gain;
  }

  /**
   * A read counts if its match rate is at least a fifth of the species' typical one, which read errors and
   * divergence lower. The typical rate is weighted by matching bases, so that stray short matches do not lower it.
   */
  private findCutoffBin(wonPairs: number[]): number {
    let [weightedRates, totalScore] = [0, 0];
    for (let offset = 0; offset < wonPairs.length; offset += 2) {
      const score = this.getMatchSum(wonPairs[offset + 1], MatchField.score);
      weightedRates += (score * score) / this.getClassSum(wonPairs[offset], ClassField.bases);
      totalScore += score;
    }
    // The factor 2^(1/4) rounds to the nearest bin boundary.
    return totalScore
      ? Math.min(CHANCE_BIN - 1, getRateBin((2 ** 0.25 * FIRST_BIN_RATE * weightedRates) / totalScore))
      : 0;
  }

  /**
   * Sums the reads that `species` matches better than every other detected species. With `isForIdentity`, it also
   * gets those that it matches equally well, and short matches of a species that mostly has long ones are weak.
   */
  sumReads(species: number, isForIdentity = false): SpeciesReads {
    const pairs = this.matchesBySpecies.get(species)!;
    const sharedReadCounts = new Map<number, number>();
    const wonPairs: number[] = [];
    for (let offset = 0; offset < pairs.length; offset += 2) {
      const [index, match] = [pairs[offset], pairs[offset + 1]];
      const other = this.findBestDetected(index, match);
      if (other >= 0) {
        const neighbour = this.getTaxon(other);
        sharedReadCounts.set(
          neighbour,
          (sharedReadCounts.get(neighbour) ?? 0) + this.getClassSum(index, ClassField.records),
        );
        const lead = this.getMatchSum(match, MatchField.score) - this.getMatchSum(other, MatchField.score);
        if (lead < 0 || (lead === 0 && !isForIdentity)) continue;
      }
      wonPairs.push(index, match);
    }

    const typicalCutoffBin = this.findCutoffBin(wonPairs);
    const cutoffBin = isForIdentity && typicalCutoffBin <= MAX_ROUNDED_BIN ? 0 : typicalCutoffBin;
    const reads = { ...createMatchSums(), bases: 0, gainedKmers: 0, untiedReadCount: 0 };
    const weakReads = createMatchSums();
    for (let offset = 0; offset < wonPairs.length; offset += 2) {
      const [index, match] = [wonPairs[offset], wonPairs[offset + 1]];
      const readCount = this.getClassSum(index, ClassField.records);
      const sums = this.getBin(index) > cutoffBin ? weakReads : reads;
      sums.readCount += readCount;
      for (const field of MATCH_SUM_FIELDS) sums[field] += this.getMatchSum(match, MatchField[field]);
      if (sums === weakReads) continue;
      const other = this.findBestDetected(index, match);
      const otherKmers = other < 0 ? 0 : this.getMatchSum(other, MatchField.matchedKmers);
      reads.bases += this.getClassSum(index, ClassField.bases);
      reads.gainedKmers += Math.max(0, this.getMatchSum(match, MatchField.matchedKmers) - otherKmers);
      const bestMatches = this.listMatches(index).filter(
        (candidate) => this.getKind(candidate) === CandidateKind.best,
      );
      if (bestMatches.length === 1 && bestMatches[0] === match) reads.untiedReadCount += readCount;
    }
    return { ...reads, weakReads, cutoffBin, sharedReadCounts };
  }

  /** Calls `visit` with each species that is the best match of reads that `species` matches too, and their count. */
  forEachBestMatch(
    species: number,
    visit: (best: number, readCount: number, tieCount: number) => void,
  ): void {
    const pairs = this.matchesBySpecies.get(species)!;
    for (let offset = 0; offset < pairs.length; offset += 2) {
      const bestMatches = this.listMatches(pairs[offset]).filter(
        (match) => this.getKind(match) === CandidateKind.best,
      );
      for (const match of bestMatches)
        visit(this.getTaxon(match), this.getClassSum(pairs[offset], ClassField.records), bestMatches.length);
    }
  }
}

/** Reference implementation of the CoMeta paper: one set of k-mers per group. */
import { ROOT, type Taxonomy } from '../../worker/contract/data/taxonomy.ts';
import { reverseComplement } from '../support/dna.ts';

/** Returns one k-mer per position, or '' where it has an ambiguous base. */
export function listCanonicalKmers(dna: string, k: number) {
  const reverseStrand = reverseComplement(dna);
  return Array.from({ length: dna.length - k + 1 }, (_, position) => {
    const [forward, reverse] = [
      dna.slice(position, position + k),
      reverseStrand.slice(dna.length - position - k, dna.length - position),
    ];
    return forward.includes('N') ? '' : forward < reverse ? forward : reverse;
  });
}

export interface Options {
  matchCutoff: number;
  useMismatches: boolean;
  ties: 'none' | 'all' | 'random';
  stride: number;
  compareOnly: boolean;
  fromRank?: string;
  toRank?: string;
}

export class Oracle {
  readonly sets: Set<string>[];
  readonly taxaByKmer = new Map<string, number[]>();
  readonly taxonomy: Taxonomy;
  readonly k: number;

  constructor(taxonomy: Taxonomy, taxa: Int32Array, sequences: string[], k: number) {
    this.taxonomy = taxonomy;
    this.k = k;
    this.sets = taxonomy.names.map(() => new Set());
    sequences.forEach((sequence, i) => {
      for (const kmer of listCanonicalKmers(sequence, k).filter(Boolean)) {
        this.taxaByKmer.set(kmer, [...(this.taxaByKmer.get(kmer) ?? []), taxa[i]]);
        for (let taxon = taxa[i]; taxon >= ROOT; taxon = taxonomy.parents[taxon]) this.sets[taxon].add(kmer);
      }
    });
  }

  /** By taxon: how many of `kmers` it contains, and how many of those are unique to its clade. */
  countKmers(kmers: Iterable<string>) {
    const distinct = [...new Set(kmers)];
    const kmersByTaxon = this.sets.map((set) => distinct.filter((kmer) => set.has(kmer)));
    const createCladeFilter = (clade: number) => (taxon: number) =>
      taxon >= clade && taxon < this.taxonomy.ends[clade];
    return {
      totalKmers: kmersByTaxon.map((list) => list.length),
      uniqueKmers: kmersByTaxon.map(
        (list, clade) =>
          list.filter((kmer) => this.taxaByKmer.get(kmer)!.every(createCladeFilter(clade))).length,
      ),
    };
  }

  /** For each base of the concatenated mates, whether a k-mer of `group` covers it. */
  getCoverage(mates: string[], group: number, kmers = mates.map((mate) => listCanonicalKmers(mate, this.k))) {
    return mates.flatMap((mate, i) => {
      const covered = Array<boolean>(mate.length).fill(false);
      kmers[i].forEach(
        (kmer, position) => this.sets[group].has(kmer) && covered.fill(true, position, position + this.k),
      );
      return covered;
    });
  }

  private getChildren(group: number, { fromRank, toRank }: Options) {
    const { parents, ranks, rankOrder } = this.taxonomy;
    const getRankIndex = (taxon: number) => rankOrder.indexOf(ranks[taxon]);
    const from = fromRank ? rankOrder.indexOf(fromRank) : 0;
    const to = toRank ? rankOrder.indexOf(toRank) : Infinity;
    return [...parents.keys()].slice(1).filter((taxon) => {
      const isFirstRank = getRankIndex(taxon) >= from && getRankIndex(parents[taxon]) < from;
      return getRankIndex(taxon) <= to && (group === ROOT ? isFirstRank : parents[taxon] === group);
    });
  }

  /** Returns every comparison as (group, score, matched, followed). `preferred` resolves random ties. */
  descend(mates: string[], options: Options, preferred: number[]) {
    const kmers = mates.map((mate) => listCanonicalKmers(mate, this.k));
    const length = mates.join('').length;
    const compared: { group: number; score: number; matched: boolean; followed: boolean }[] = [];
    const path: { group: number; score: number }[] = [];
    const visit = (parent: number, isUnbranched: boolean) => {
      const scored = this.getChildren(parent, options)
        .filter((group) =>
          kmers.some((list) =>
            list.some((kmer, position) => position % options.stride === 0 && this.sets[group].has(kmer)),
          ),
        )
        .map((group) => ({ group, score: this.getCoverage(mates, group, kmers).filter(Boolean).length }))
        .map((entry) => ({ ...entry, matched: 100 * entry.score >= options.matchCutoff * length }));
      const bestScore = Math.max(...scored.map(({ score }) => score));
      let followedGroups = scored.filter(
        ({ score, matched }) => score === bestScore && (matched || options.useMismatches),
      );
      if (followedGroups.length > 1 && options.ties === 'none') followedGroups = [];
      if (followedGroups.length > 1 && options.ties === 'random')
        followedGroups = [followedGroups.find(({ group }) => preferred.includes(group)) ?? followedGroups[0]];
      if (options.compareOnly) followedGroups = scored.filter(({ matched }) => matched);
      compared.push(...scored.map((entry) => ({ ...entry, followed: followedGroups.includes(entry) })));
      isUnbranched &&= followedGroups.length === 1 && !options.compareOnly;
      if (isUnbranched) path.push(followedGroups[0]);
      for (const { group } of followedGroups) visit(group, isUnbranched);
    };
    visit(ROOT, true);
    return { path, compared: compared.sort((a, b) => a.group - b.group) };
  }
}

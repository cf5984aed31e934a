/** Samples the k-mers of each genome while the reference is read for a build. See index/sketches.ts. */
import {
  getSpeciesTaxa,
  MAX_VIRAL_GENOME_LENGTH,
  type Genome,
} from '../../../classifier/species-evidence.ts';
import { sum } from '../../../contract/common/numbers.ts';
import { COVERAGE_BIN_COUNT } from '../../../contract/data/profile.ts';
import { getSequence, type Batch } from '../../../io/batch.ts';
import { ensureCapacity } from '../../../runtime/growable.ts';
import { Heap, loadKernel } from '../../../runtime/heap.ts';
import type { Reference } from '../../../taxonomy/reference.ts';
import type { StoredSketches } from '../index/sketches.ts';
import { Tiler, type TileKernel } from '../tiles.ts';

interface SketchKernel extends TileKernel {
  TILE_END: WebAssembly.Global;
  sampleKmers(length: number, maxHash: number, output: number): number;
}

/** Words per sampled k-mer: its two halves and its position. */
const SITE_WORDS = 3;
const TARGET_GENOME_SITES = 6000;
const MIN_SITE_SPACING = 12;
/** Limits the sites of all viral genomes, and those of all other genomes. */
const MAX_TOTAL_SITES = 2e6;
/** A typical bacterial genome, for a file that may contain several genomes of one species. */
const TYPICAL_GENOME_LENGTH = 5e6;
/** In such a file, a sequence starts a new genome if the current one has this fraction and count of its sites. */
const MIN_OVERLAP = { fraction: 0.25, siteCount: 20 };

/** The sequences of one species that have one assembly name or file. */
interface Assembly {
  name: string;
  isNamed: boolean;
  sequences: number[];
}

export class GenomeSketcher {
  private readonly reference: Reference;
  private readonly speciesTaxa: Int32Array;
  private readonly assembliesBySpecies = new Map<number, Assembly[]>();
  private readonly maxHashes = new Map<number, number>();
  private readonly kernel: SketchKernel;
  private readonly tiler: Tiler;
  private readonly tileSites: Uint32Array;
  private sites = new Uint32Array(1 << 16);
  /** By sequence: the index of its first site. */
  private readonly siteStarts: Uint32Array;

  constructor(reference: Reference, k: number) {
    this.reference = reference;
    this.speciesTaxa = getSpeciesTaxa(reference.taxonomy);
    this.siteStarts = new Uint32Array(reference.taxa.length + 1);
    const heap = new Heap();
    const kernel = (this.kernel = loadKernel<SketchKernel>('cometa-build', heap.memory));
    this.tiler = new Tiler(kernel, heap.memory, heap.reserve(kernel.TILE_END.value), k, k);
    this.tileSites = heap.allocate(Uint32Array, SITE_WORDS * kernel.TILE.value);
    this.groupSequences();
    this.chooseSamplingRates();
  }

  private groupSequences(): void {
    const { taxa, assemblies } = this.reference;
    const groups = new Map<string, Assembly>();
    taxa.forEach((taxon, sequence) => {
      const { name = '', isNamed = false, key = '' } = assemblies?.[sequence] ?? {};
      const assembly = groups.getOrInsertComputed(`${taxon} ${key}`, () => ({
        name,
        isNamed,
        sequences: [],
      }));
      if (assembly.sequences.push(sequence) === 1)
        this.assembliesBySpecies.getOrInsert(this.speciesTaxa[taxon], []).push(assembly);
    });
  }

  /** All genomes of a species are sampled at one rate, so that their sites are comparable. */
  private chooseSamplingRates(): void {
    const { lengths } = this.reference;
    const sizes = Array.from(this.assembliesBySpecies, ([species, assemblies]) => {
      let [totalLength, genomeLength] = [0, 0];
      for (const { sequences, isNamed } of assemblies) {
        const length = sum(sequences.map((sequence) => lengths[sequence]));
        const longest = sequences.reduce((maxLength, sequence) => Math.max(maxLength, lengths[sequence]), 0);
        const maxLength = isNamed
          ? length
          : longest > 50_000
            ? Math.max(longest, TYPICAL_GENOME_LENGTH)
            : 10 * longest;
        totalLength += length;
        genomeLength = Math.max(genomeLength, Math.min(length, maxLength));
      }
      return { species, totalLength, genomeLength };
    });
    for (const group of Map.groupBy(
      sizes,
      ({ genomeLength }) => genomeLength > MAX_VIRAL_GENOME_LENGTH,
    ).values()) {
      const minSpacing = Math.max(
        MIN_SITE_SPACING,
        sum(group.map((size) => size.totalLength)) / MAX_TOTAL_SITES,
      );
      for (const { species, genomeLength } of group)
        this.maxHashes.set(species, 2 ** 32 / Math.max(minSpacing, genomeLength / TARGET_GENOME_SITES));
    }
  }

  /** Returns the reference, with batches that are sampled as they are read. Read it once. */
  observeReference(): Reference {
    const { reference } = this;
    const addBatch = (batch: Batch) => this.addBatch(batch);
    return {
      ...reference,
      async *batches() {
        for await (const batch of reference.batches()) {
          addBatch(batch);
          yield batch;
        }
      },
    };
  }

  private addBatch(batch: Batch): void {
    const { kernel, tileSites, siteStarts } = this;
    for (let record = 0; record < batch.count; record++) {
      const sequence = batch.first + record;
      const maxHash = this.maxHashes.get(this.speciesTaxa[this.reference.taxa[sequence]])!;
      const bases = getSequence(batch, record);
      let end = SITE_WORDS * siteStarts[sequence];
      this.tiler.forEachTile({ bases, starts: Uint32Array.of(0, bases.length) }, (origin, length) => {
        const wordCount = SITE_WORDS * kernel.sampleKmers(length, maxHash, tileSites.byteOffset);
        for (let offset = 2; offset < wordCount; offset += SITE_WORDS) tileSites[offset] += origin;
        this.sites = ensureCapacity(this.sites, end + wordCount);
        this.sites.set(tileSites.subarray(0, wordCount), end);
        end += wordCount;
      });
      siteStarts[sequence + 1] = end / SITE_WORDS;
    }
  }

  /** Folds the k-mer of `site` into a 30-bit key. A rare collision changes only a count of shared sites. */
  private getSiteKey(site: number): number {
    return (this.sites[SITE_WORDS * site] ^ Math.imul(this.sites[SITE_WORDS * site + 1], 0x9e3779b1)) >> 2;
  }

  private listSiteKeys(sequence: number): number[] {
    const firstSite = this.siteStarts[sequence];
    return Array.from({ length: this.siteStarts[sequence + 1] - firstSite }, (_, i) =>
      this.getSiteKey(firstSite + i),
    );
  }

  /** Divides an assembly without a name into genomes, where its sequences start to repeat each other. */
  private splitAssembly(assembly: Assembly): Assembly[] {
    if (assembly.isNamed) return [assembly];
    const parts: number[][] = [[]];
    let currentKeys = new Set<number>();
    for (const sequence of assembly.sequences) {
      const keys = new Set(this.listSiteKeys(sequence));
      const overlap = keys.intersection(currentKeys).size;
      if (overlap >= Math.max(MIN_OVERLAP.siteCount, MIN_OVERLAP.fraction * keys.size)) {
        parts.push([]);
        currentKeys = new Set();
      }
      parts[parts.length - 1].push(sequence);
      for (const key of keys) currentKeys.add(key);
    }
    const isWhole = parts.length === 1 && assembly.name;
    return parts.map((sequences) => ({
      name: isWhole || this.reference.ids[sequences[0]],
      isNamed: false,
      sequences,
    }));
  }

  finish(): StoredSketches {
    const { sites, siteStarts } = this;
    const { lengths } = this.reference;
    const maxSiteCount = siteStarts[siteStarts.length - 1];
    const kmers = new Uint32Array(2 * maxSiteCount);
    const bins = new Uint8Array(maxSiteCount);
    const genomes: Genome[] = [];
    let siteCount = 0;
    for (const [species, assemblies] of [...this.assembliesBySpecies].sort(([a], [b]) => a - b)) {
      const genomeCounts = new Map<number, number>();
      const members = assemblies
        .flatMap((assembly) => this.splitAssembly(assembly))
        .map(({ name, sequences }) => {
          const length = sum(sequences.map((sequence) => lengths[sequence]));
          const firstSite = siteCount;
          // A repeated k-mer is a site only at its first copy, so that one repeat cannot cover a genome.
          const keys = new Set<number>();
          let origin = 0;
          for (const sequence of sequences) {
            for (let site = siteStarts[sequence]; site < siteStarts[sequence + 1]; site++) {
              const key = this.getSiteKey(site);
              if (keys.has(key)) continue;
              keys.add(key);
              genomeCounts.set(key, (genomeCounts.get(key) ?? 0) + 1);
              kmers[2 * siteCount] = sites[SITE_WORDS * site];
              kmers[2 * siteCount + 1] = sites[SITE_WORDS * site + 1];
              bins[siteCount++] = (COVERAGE_BIN_COUNT * (origin + sites[SITE_WORDS * site + 2])) / length;
            }
            origin += lengths[sequence];
          }
          return {
            genome: { name, species, length, firstSite, endSite: siteCount },
            keys: Int32Array.from(keys),
          };
        });
      for (const { genome, keys } of members) {
        const sharedCount = keys.filter((key) => genomeCounts.get(key)! > 1).length;
        genomes.push(
          members.length > 1 && keys.length
            ? { ...genome, sharedFraction: sharedCount / keys.length }
            : genome,
        );
      }
    }
    return { genomes, kmers: kmers.subarray(0, 2 * siteCount), bins: bins.subarray(0, siteCount) };
  }
}

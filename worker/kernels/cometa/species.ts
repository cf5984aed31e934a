/** Scores the current record against every species that contains one of its k-mers. */
import { Cover, COVER_BYTES, covers, coversEnd, starts } from './covers';

/** The five fields after `species` are in the order of `MatchField` in classifier/read-classes.ts. */
@unmanaged
export class SpeciesMatch {
  species: i32;
  score: i32;
  matchedKmers: i32;
  windowKmers: i32;
  windowCount: i32;
  breakCount: i32;
  /** End of the last matching k-mer position, and of the last window that contains one. */
  kmerEnd: i32;
  windowEnd: i32;
}

export const MATCH_BYTES: usize = offsetof<SpeciesMatch>();
/** Longer sequences are divided into equal windows, so that identity does not depend on read length. */
const MAX_WINDOW_KMERS: i32 = 160;

/** By taxon, a pair of i32: its species, and the next taxon of another species. */
let taxonSpecies: usize = 0;
/** By species: its index in `matches`. Uninitialized entries are detected by comparing the species. */
let matchIndices: usize = 0;
export let matches: usize = 0;

export function useSpecies(speciesAddress: usize, indicesAddress: usize, matchesAddress: usize): void {
  taxonSpecies = speciesAddress;
  matchIndices = indicesAddress;
  matches = matchesAddress;
}

/** Binary search in the non-empty range [address, end) of a colour: the address of the first taxon >= `taxon`. */
export function findTaxonLowerBound(address: usize, end: usize, taxon: i32): usize {
  for (let remaining = (<i32>(end - address)) >> 2; remaining > 1;) {
    const half = remaining >> 1;
    address += select(4 * half, 0, load<i32>(address + 4 * (half - 1)) < taxon);
    remaining -= half;
  }
  return address + select(4, 0, load<i32>(address) < taxon);
}

/** Adds the k-mers [first, end) of a sequence whose k-mers are [sequenceStart, sequenceEnd). */
function addKmers(
  match: SpeciesMatch,
  first: i32,
  end: i32,
  sequenceStart: i32,
  sequenceEnd: i32,
  k: i32,
): void {
  // Hits may overlap within an inverted repeat, which matches on both strands.
  first = max(first, match.kmerEnd);
  if (end <= first) return;
  match.score += min(end - match.kmerEnd, end - first + k - 1);
  match.matchedKmers += end - first;
  match.breakCount +=
    <i32>(first != sequenceStart) + <i32>(end != sequenceEnd) - 2 * <i32>(first == match.kmerEnd);
  match.kmerEnd = end;
  if (end <= match.windowEnd) return;
  const kmerCount = sequenceEnd - sequenceStart;
  if (kmerCount <= MAX_WINDOW_KMERS) {
    match.windowKmers += kmerCount;
    match.windowCount++;
    match.windowEnd = sequenceEnd;
    return;
  }
  const size = 1 + (kmerCount - 1) / (1 + (kmerCount - 1) / MAX_WINDOW_KMERS);
  const from = max(match.windowEnd, first - ((first - sequenceStart) % size));
  const windowCount = 1 + (end - 1 - from) / size;
  match.windowEnd = min(sequenceEnd, from + windowCount * size);
  match.windowKmers += match.windowEnd - from;
  match.windowCount += windowCount;
}

/** Writes a `SpeciesMatch` for each matching species, and returns their count. `sequence` is the first mate. */
export function scoreSpecies(sequence: i32, k: i32): i32 {
  let matchCount: u32 = 0;
  let bounds = starts + 4 * sequence;
  for (let address = covers; address < coversEnd; address += COVER_BYTES) {
    const cover = changetype<Cover>(address);
    while (load<i32>(bounds, 4) <= cover.start) bounds += 4;
    const taxaEnd = cover.colour + 4 + 4 * load<i32>(cover.colour);
    for (let taxa = cover.colour + 4; taxa < taxaEnd;) {
      const entry = taxonSpecies + 8 * load<i32>(taxa);
      const species = load<i32>(entry);
      const index = load<u32>(matchIndices + 4 * species);
      let match = changetype<SpeciesMatch>(matches + MATCH_BYTES * index);
      if (index >= matchCount || match.species != species) {
        match = changetype<SpeciesMatch>(matches + MATCH_BYTES * matchCount);
        store<u32>(matchIndices + 4 * species, matchCount++);
        v128.store(changetype<usize>(match), i32x4.splat(0));
        v128.store(changetype<usize>(match), i32x4.splat(0), 16);
        match.species = species;
        match.kmerEnd = -k;
      }
      addKmers(match, cover.start, cover.end - k + 1, load<i32>(bounds), load<i32>(bounds, 4) - k + 1, k);
      taxa += 4;
      if (taxa < taxaEnd && load<i32>(taxa) < load<i32>(entry, 4))
        taxa = findTaxonLowerBound(taxa, taxaEnd, load<i32>(entry, 4));
    }
  }
  return matchCount;
}

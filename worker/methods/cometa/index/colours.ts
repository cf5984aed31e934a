/** The memory-resident colours of an index, in the layout that kernels/cometa-score.ts reads. */
import { getSpeciesTaxa } from '../../../classifier/species-evidence.ts';
import { ROOT, type Taxonomy } from '../../../contract/data/taxonomy.ts';
import { Heap } from '../../../runtime/heap.ts';
import type { ArrayFileReader } from '../../../storage/array-file.ts';
import { MB } from '../../../runtime/memory.ts';
import { NONE, type Groups } from './groups.ts';
import type { TaxonSets } from './index-file.ts';

interface BitsetLayout {
  /** A colour with at least this many taxa also has a bitset of `bitsetWords` words, one bit per slot. */
  minBitsetTaxa: number;
  bitsetWords: number;
}

export interface Colours extends BitsetLayout {
  memory: WebAssembly.Memory;
  /** Indexed by colour: one singleton per taxon, followed by the sets of each block. */
  addresses: Uint32Array;
  /** Indexed by block: the colour of its first set. */
  firstSets: Uint32Array;
  slotClades: Int32Array;
  taxonSlots: Int32Array;
  /** By taxon, a pair: its species, and the next taxon of another species. */
  taxonSpecies: Int32Array;
  bytes: number;
}

/**
 * A bitset is faster to score than a list. Every colour gets one while their total is at most this many
 * words.
 */
const MAX_TOTAL_BITSET_WORDS = 8 * MB;
const MAX_COLOUR_BITSET_WORDS = 256;
/** Above that total, a colour gets a bitset only if it is at most this multiple of the list's size. */
const MAX_BITSET_TO_LIST_RATIO = 2;

function chooseBitsetLayout(reader: ArrayFileReader, { taxa, slots }: Groups): BitsetLayout {
  const bitsetWords = Math.ceil(taxa.length / 32);
  let colourCount = slots.length;
  for (let block = 0; block < reader.blockCount - 1; block++)
    colourCount += reader.getArrayLength(block, 'setStarts') - 1;
  const allBitsetsFit =
    bitsetWords <= MAX_COLOUR_BITSET_WORDS && colourCount * bitsetWords <= MAX_TOTAL_BITSET_WORDS;
  return {
    bitsetWords,
    minBitsetTaxa: allBitsetsFit ? 1 : Math.ceil(bitsetWords / MAX_BITSET_TO_LIST_RATIO),
  };
}

function countSetWords(setStarts: Uint32Array, { bitsetWords, minBitsetTaxa }: BitsetLayout): number {
  let wordCount = 0;
  for (let set = 0; set + 1 < setStarts.length; set++) {
    const size = setStarts[set + 1] - setStarts[set];
    wordCount += 1 + size + (size >= minBitsetTaxa ? bitsetWords : 0);
  }
  return wordCount;
}

function createSingletonSets({ slots }: Groups): TaxonSets {
  const taxonIndices = new Uint32Array(slots.length + 1).map((_, taxon) => taxon);
  return { setStarts: taxonIndices, setTaxa: taxonIndices };
}

/** Bytes that `loadColours` allocates, computed without loading the colours. */
export function estimateColourBytes(reader: ArrayFileReader, groups: Groups, listsSpecies: boolean): number {
  const layout = chooseBitsetLayout(reader, groups);
  let wordCount =
    groups.slots.length * (9 + groups.levelCount) +
    countSetWords(createSingletonSets(groups).setStarts, layout);
  for (let block = 0; block < reader.blockCount - 1; block++) {
    const { setStarts } = reader.read<TaxonSets>(block, { only: ['setStarts'] });
    // A set has its address and seven counts, and each member an entry in the list of its species' colours.
    wordCount +=
      8 * setStarts.length +
      (listsSpecies ? setStarts[setStarts.length - 1] : 0) +
      countSetWords(setStarts, layout);
  }
  return 4 * wordCount;
}

export function loadColours(reader: ArrayFileReader, taxonomy: Taxonomy, groups: Groups): Colours {
  const { ends } = taxonomy;
  const { slots, enclosingGroups, parentGroups, childLevels, levelCount } = groups;
  const layout = chooseBitsetLayout(reader, groups);
  const heap = new Heap();
  const blockCount = reader.blockCount - 1;
  const firstSets = new Uint32Array(blockCount + 1).fill(slots.length);
  for (let block = 0; block < blockCount; block++) {
    firstSets[block + 1] = firstSets[block] + reader.getArrayLength(block, 'setStarts') - 1;
  }
  const addresses = heap.allocate(Uint32Array, firstSets[blockCount]);

  const addSets = ({ setStarts, setTaxa }: TaxonSets, firstColour: number) => {
    const words = heap.allocate(Int32Array, countSetWords(setStarts, layout));
    for (let set = 0, offset = 0; set + 1 < setStarts.length; set++) {
      const [from, to] = [setStarts[set], setStarts[set + 1]];
      if (to - from >= layout.minBitsetTaxa) {
        for (let i = from, previous = ROOT; i < to; previous = setTaxa[i++]) {
          // Groups with an index of at most `previous` also contain that taxon, so their bits are already
          // set.
          for (let group = enclosingGroups[setTaxa[i]]; group > previous; group = parentGroups[group]) {
            words[offset + (slots[group] >> 5)] |= 1 << slots[group];
          }
        }
        offset += layout.bitsetWords;
      }
      addresses[firstColour + set] = words.byteOffset + 4 * offset;
      words[offset++] = to - from;
      for (let i = from; i < to; i++) words[offset++] = setTaxa[i];
    }
  };
  addSets(createSingletonSets(groups), 0);
  for (let block = 0; block < blockCount; block++) {
    addSets(reader.read<TaxonSets>(block, { only: ['setStarts', 'setTaxa'] }), firstSets[block]);
  }

  const slotClades = heap.allocate(Int32Array, 2 * groups.taxa.length);
  groups.taxa.forEach((taxon, slot) => slotClades.set([taxon, ends[taxon]], 2 * slot));
  const taxonSlots = heap.allocate(Int32Array, slots.length * levelCount).fill(NONE);
  enclosingGroups.forEach((enclosingGroup, taxon) => {
    for (let group = enclosingGroup; group !== ROOT; group = parentGroups[group]) {
      taxonSlots[taxon * levelCount + childLevels[group] - 1] = slots[group];
    }
  });
  const taxonSpecies = heap.allocate(Int32Array, 2 * slots.length);
  getSpeciesTaxa(taxonomy).forEach((species, taxon) => {
    taxonSpecies[2 * taxon] = species;
    taxonSpecies[2 * taxon + 1] = taxonomy.ranks[species] === 'species' ? ends[species] : taxon + 1;
  });
  return {
    taxonSpecies,
    memory: heap.memory,
    addresses,
    firstSets,
    ...layout,
    slotClades,
    taxonSlots,
    bytes: heap.top,
  };
}

/** This thread's instance of kernels/preprocess.ts, and the buffers that it works in. */
import type { Primer } from '../contract/data/preprocessing.ts';
import { getThreadHeap, loadKernel } from '../runtime/heap.ts';
import { createMatchMasks, normalizePrimer } from '../sequence/primers.ts';

interface PreprocessKernel {
  configurePreprocessing(
    primers: number,
    primerCount: number,
    primerWindow: number,
    clipLimits: number,
    workBuffer: number,
    qualityOffset: number,
    hasQualities: boolean,
  ): void;
  preprocessRecords(
    source: number,
    starts: number,
    count: number,
    mates: number,
    target: number,
    origin: number,
    flags: number,
  ): number;
  findPrimerEnd(primer: number, bases: number, length: number, maxDistance: number): number;
  primerDistance: { value: number };
  useGeneFilter(address: number, wordBits: number): void;
  addGeneKmers(bases: number, length: number): void;
  measureGene(bases: number, length: number): number;
  presentCount: { value: number };
}

/** Bases that are copied into the kernel at a time: few enough to stay in the CPU cache. */
export const CHUNK_BASES = 1 << 17;
export const CHUNK_RECORDS = 1 << 12;
export const MAX_PRIMERS = 16;
export const MAX_GENE_FILTER_WORDS = 1 << 20;
const PRIMER_WORDS = 4 + 32;
const BUFFER_BYTES = CHUNK_BASES + 64;

function createWorkspace() {
  const heap = getThreadHeap();
  const kernel = loadKernel<PreprocessKernel>('preprocess', heap.memory);
  // Three buffers of bases, and then their three buffers of qualities.
  const origin = heap.reserve(6 * BUFFER_BYTES + 64) + 64;
  const workspace = {
    kernel,
    source: origin,
    target: origin + BUFFER_BYTES,
    workBuffer: origin + 2 * BUFFER_BYTES,
    qualityOffset: 3 * BUFFER_BYTES,
    starts: heap.allocate(Uint32Array, 2 * CHUNK_RECORDS + 1),
    flags: heap.allocate(Uint8Array, CHUNK_RECORDS),
    clipLimits: heap.allocate(Int32Array, 4),
    primers: heap.allocate(Int32Array, MAX_PRIMERS * PRIMER_WORDS),
    geneFilter: heap.allocate(Uint32Array, MAX_GENE_FILTER_WORDS),
  };
  return { ...workspace, memory: Buffer.from(heap.memory.buffer) };
}

let workspace: ReturnType<typeof createWorkspace> | undefined;

export const getWorkspace = () => (workspace ??= createWorkspace());

/** Writes `primer` to slot `index` of the kernel's primer table, and returns its address and length. */
export function loadPrimer(primer: Pick<Primer, 'sequence' | 'isReverse'>, index = 0) {
  const { primers } = getWorkspace();
  const bases = normalizePrimer(primer.sequence);
  const masks = createMatchMasks(bases);
  const slot = primers.subarray(index * PRIMER_WORDS);
  slot.set([bases.length, Math.min(4, Math.floor(bases.length / 5)), +primer.isReverse]);
  // Letters are 64 to 95, and the kernel indexes them by their low five bits.
  slot.set(masks.subarray(64, 96), 4);
  return { address: slot.byteOffset, length: bases.length };
}

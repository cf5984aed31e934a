import type { Batch } from '../../io/batch.ts';
import { copyBytes } from '../../runtime/heap.ts';

/** What kernels/cometa/tile.ts exports. */
export interface TileKernel {
  TILE: WebAssembly.Global;
  LETTERS: WebAssembly.Global;
  SEQUENCE_STARTS: WebAssembly.Global;
  useTile(address: number, k: number, minimizerLength: number): void;
}

export type Sequences = Pick<Batch, 'bases' | 'starts'>;

/** The odd length nearest to `requestedLength` that the kernels support for `k`. */
export function chooseMinimizerLength(k: number, requestedLength: number): number {
  return Math.min((k - 1) | 1, Math.max(requestedLength, k - 15) | 1);
}

/** The fraction of positions that are minimizers, including ties. See kernels/cometa/minimizers.ts. */
export function getMinimizerDensity(k: number, minimizerLength: number): number {
  const windowLength = k - minimizerLength + 1;
  const hasTwoCores = windowLength % 2 === 0 && windowLength <= minimizerLength - 5;
  return 1.04 * (hasTwoCores ? 3 / (2 * windowLength + 1) : 2 / (windowLength + 1));
}

/** Sets a bit for each of `starts` in [origin, end), searching from `index`. Returns the index of the first. */
function setStartBits(
  bits: Uint8Array,
  starts: Uint32Array,
  index: number,
  origin: number,
  end: number,
): number {
  while (starts[index] < origin) index++;
  for (let sequence = index; starts[sequence] < end; sequence++) {
    const position = starts[sequence] - origin;
    bits[position >> 3] |= 1 << (position & 7);
  }
  return index;
}

/** Feeds sequences to a kernel a tile at a time. */
export class Tiler {
  private readonly k: number;
  private readonly tileSize: number;
  private readonly letters: Uint8Array;
  private readonly sequenceStartBits: Uint8Array;

  constructor(
    kernel: TileKernel,
    memory: WebAssembly.Memory,
    address: number,
    k: number,
    minimizerLength: number,
  ) {
    kernel.useTile(address, k, minimizerLength);
    this.k = k;
    this.tileSize = kernel.TILE.value;
    this.letters = new Uint8Array(memory.buffer, address + kernel.LETTERS.value, this.tileSize + k);
    this.sequenceStartBits = new Uint8Array(
      memory.buffer,
      address + kernel.SEQUENCE_STARTS.value,
      Math.ceil((this.tileSize + k) / 8),
    );
  }

  /** Loads each tile and calls `scan`. Tiles overlap by k - 1 bases, so each k-mer is in exactly one. */
  forEachTile({ bases, starts }: Sequences, scan: (origin: number, length: number) => void): void {
    const { k, tileSize, letters, sequenceStartBits } = this;
    const totalLength = starts[starts.length - 1];
    for (let origin = 0, firstSequence = 0; origin + k <= totalLength; origin += tileSize) {
      const end = Math.min(totalLength, origin + tileSize + k - 1);
      copyBytes(bases.subarray(origin, end), letters);
      firstSequence = setStartBits(sequenceStartBits.fill(0), starts, firstSequence, origin, end);
      scan(origin, end - origin);
    }
  }
}

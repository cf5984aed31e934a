import { WALKIM_SIDE, type EncodingSettings } from '../contract/data/encoding.ts';
import { AMBIGUOUS, BASE_CODES, reverseComplement } from '../sequence/bases.ts';
import type { FeatureCounter } from './counter.ts';
import type { Entries } from './sparse.ts';

const GRID_SIZE = 1024;
const CENTRE = GRID_SIZE / 2;
const SCALE_BITS = Math.log2(GRID_SIZE / WALKIM_SIDE);

/**
 * A downscaled diagonal walk: a pixel's value is the number of visited cells in its 16 x 16 block of the
 * grid. Each mate, and with both strands each reverse complement, starts at the centre of the same grid.
 */
export class WalkimCounter implements FeatureCounter {
  private readonly bothStrands: boolean;
  /** The `vectorStamp` of the last visit to each grid cell, so that the grid never needs clearing. */
  private readonly visitStamps = new Uint32Array(GRID_SIZE * GRID_SIZE);
  private vectorStamp = 1;
  private readonly counts = new Int32Array(WALKIM_SIDE ** 2);
  private readonly touchedPixels: number[] = [];

  constructor(settings: EncodingSettings) {
    this.bothStrands = settings.strand === 'both';
  }

  addSequence(bases: Uint8Array, start: number, end: number): void {
    const sequence = bases.subarray(start, end);
    this.walkSequence(sequence);
    if (this.bothStrands) this.walkSequence(reverseComplement(sequence));
  }

  private walkSequence(sequence: Uint8Array): void {
    const { visitStamps, vectorStamp, counts, touchedPixels } = this;
    let [x, y] = [CENTRE, CENTRE];
    for (let position = 0; position < sequence.length; position++) {
      const code = BASE_CODES[sequence[position]];
      if (code === AMBIGUOUS) continue;
      x += 2 * (code & 1) - 1;
      y += (code & 2) - 1;
      if ((x | y) & ~(GRID_SIZE - 1)) x = y = CENTRE;
      if (visitStamps[y * GRID_SIZE + x] === vectorStamp) continue;
      visitStamps[y * GRID_SIZE + x] = vectorStamp;
      const pixel = (y >> SCALE_BITS) * WALKIM_SIDE + (x >> SCALE_BITS);
      if (counts[pixel]++ === 0) touchedPixels.push(pixel);
    }
  }

  drain({ columns, values }: Entries, offset: number): number {
    this.vectorStamp++;
    for (const pixel of this.touchedPixels.splice(0)) {
      columns[offset] = pixel;
      values[offset++] = this.counts[pixel];
      this.counts[pixel] = 0;
    }
    return offset;
  }
}

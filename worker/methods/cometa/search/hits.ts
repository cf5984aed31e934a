import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../../../contract/common/failure.ts';
import type { Batch } from '../../../io/batch.ts';
import { locateColumn, readColumn, RowWriter, type Row } from '../spill.ts';
import { listInputArrays, type DeferredBatch } from '../../../classifier/batch-stages.ts';
import { releaseArrays } from '../../../runtime/memory.ts';

/** Triples of (first k-mer position, k-mer count, colour), sorted by position in the batch's bases. */
export type Hits = Int32Array;
export const HIT_WORDS = 3;

/** Merges the sorted hits of two shards. */
export function mergeHits(a: Hits, b: Hits): Hits {
  const merged = new Int32Array(a.length + b.length);
  for (let i = 0, j = 0; i + j < merged.length;) {
    const fromA = j === b.length || (i < a.length && a[i] < b[j]);
    const source = fromA ? a : b;
    const offset = fromA ? i : j;
    merged[i + j] = source[offset];
    merged[i + j + 1] = source[offset + 1];
    merged[i + j + 2] = source[offset + 2];
    if (fromA) i += HIT_WORDS;
    else j += HIT_WORDS;
  }
  return merged;
}

/** Identifies a batch across passes. Call it before the batch's arrays are transferred. */
export function getBatchSignature(batch: Batch | DeferredBatch): string {
  const { first, count } = 'input' in batch ? batch.input : batch;
  return `${first} ${count} ${listInputArrays(batch).map(({ length }) => length)}`;
}

/** The accumulated hits of a sample, stored on disk by batch between passes. */
export class HitFile {
  private readonly path: string;
  private readonly writer: RowWriter;
  private readonly batches: { signature: string; row: Row }[] = [];
  private readIndex = 0;

  constructor(directory: string, passIndex: number) {
    this.path = join(directory, `hits-${passIndex}`);
    this.writer = new RowWriter(this.path);
  }

  add(signature: string, hits: Hits): void {
    const row = this.writer.write(new Uint8Array(hits.buffer, hits.byteOffset, hits.byteLength));
    releaseArrays(hits);
    this.batches.push({ signature, row });
  }

  readNext(signature: string): Hits {
    const stored = this.batches[this.readIndex++];
    if (stored?.signature !== signature)
      throw new InputError(
        'A read file changed between passes over the index shards. Classify the sample again.',
      );
    const column = locateColumn([stored.row], 0);
    return new Int32Array(readColumn(column, new Uint8Array(column.bytes)).buffer);
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}

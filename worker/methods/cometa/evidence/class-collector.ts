import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import {
  CandidateKind,
  ClassField,
  FIELD_COUNT,
  ReadClassTable,
  type ReadClasses,
} from '../../../classifier/read-classes.ts';
import type { ClassBlock } from '../../../classifier/species-evidence.ts';
import type { Calls } from '../../../classifier/calls.ts';
import { locateColumn, readColumn, RowWriter, type Row } from '../spill.ts';
import type { BatchClasses } from '../score/class-buffers.ts';
import { releaseArrays } from '../../../runtime/memory.ts';

/** About 12 MB. Beyond it, a new class keeps only its best candidates, so the table nearly stops growing. */
const MAX_KEY_WORDS = 1 << 18;

/** Merges the read classes of a sample's batches, and keeps each record's class in a temporary file. */
export class ClassCollector {
  readonly table = new ReadClassTable();
  private readonly writer: RowWriter;
  private readonly rows: Row[] = [];

  constructor(temporaryDirectory: string) {
    this.writer = new RowWriter(join(temporaryDirectory, 'read-classes'));
  }

  /** `sizes` has the read count of each record, if the input is dereplicated. */
  addBatch(batch: BatchClasses, { taxa, confidence, reasons }: Calls, sizes?: Uint32Array): void {
    const { recordClasses, candidateScores, keyStarts, sums } = batch;
    sizes?.forEach((size, record) => {
      const index = (recordClasses[record] >>> 1) - 1;
      if (index >= 0) sums[FIELD_COUNT * keyStarts[index] + ClassField.weight] += size - 1;
    });
    const classIndices = new Uint32Array(batch.count).map((_, index) => this.mergeClass(batch, index));
    const block: ClassBlock = {
      recordClasses,
      classIndices,
      candidateScores,
      calls: { taxa, confidence, reasons },
      sizes,
    };
    const bytes = serialize(block);
    this.rows.push(this.writer.write(bytes));
    releaseArrays(bytes);
  }

  private mergeClass({ keys, keyStarts, sums }: ReadClasses, index: number): number {
    const { table } = this;
    const from = keyStarts[index];
    let to = keyStarts[index + 1];
    if (table.keyWordCount >= MAX_KEY_WORDS && !table.hasClass(keys, from, to)) {
      let end = from + 1;
      for (let word = end; word < to; word++) {
        if ((keys[word] & 3) === CandidateKind.other) continue;
        sums.copyWithin(FIELD_COUNT * end, FIELD_COUNT * word, FIELD_COUNT * (word + 1));
        keys[end++] = keys[word];
      }
      to = end;
    }
    const merged = table.internClass(keys, from, to);
    const shift = FIELD_COUNT * (table.keyStarts[merged] - from);
    for (let offset = FIELD_COUNT * from; offset < FIELD_COUNT * to; offset++)
      table.sums[offset + shift] += sums[offset];
    return merged;
  }

  /** Each block is valid until the next is requested. */
  *readBlocks(): Generator<ClassBlock> {
    for (const row of this.rows) {
      const column = locateColumn([row], 0);
      const bytes = readColumn(column, new Uint8Array(column.bytes));
      yield deserialize(bytes);
      releaseArrays(bytes);
    }
  }
}

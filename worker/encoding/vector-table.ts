import type { EncodeParams } from '../contract/jobs/encode.ts';
import { InputError } from '../contract/common/failure.ts';
import { formatCount, pluralize } from '../contract/common/format.ts';
import { ByteWriter, NEWLINE, TAB } from '../io/byte-writer.ts';
import { readSequences } from '../io/reads.ts';
import { Encoder } from './encoder.ts';
import { sortRows, type SparseMatrix } from './sparse.ts';

/** The largest k that the PC-mer paper uses with each encoding. */
const DEFAULT_K = { pcmer: 12, fcgr: 7, walkim: 0 };
/** A dense line with this many columns takes 32 MB. */
const MAX_DENSE_WIDTH = 4 ** 12;
const VALUES_PER_CHUNK = 1 << 19;
const COLON = 58;

type RowWriter = (writer: ByteWriter, matrix: SparseMatrix, row: number) => void;

const writeSparseRow: RowWriter = (writer, { starts, columns, values }, row) => {
  for (let entry = starts[row]; entry < starts[row + 1]; entry++)
    writer.writeByte(TAB).writeInteger(columns[entry]).writeByte(COLON).writeInteger(values[entry]);
};

function createDenseRowWriter(width: number): RowWriter {
  if (width > MAX_DENSE_WIDTH)
    throw new InputError(
      `A dense row would have ${formatCount(width)} columns, and the limit is ${formatCount(MAX_DENSE_WIDTH)}. Use --sparse or a smaller -k.`,
    );
  const zeros = Buffer.alloc(2 * width, '\t0');
  return (writer, { starts, columns, values }, row) => {
    let writtenColumns = 0;
    for (let entry = starts[row]; entry < starts[row + 1]; entry++) {
      writer.writeBytes(zeros, 2 * writtenColumns, 2 * columns[entry] + 1).writeInteger(values[entry]);
      writtenColumns = columns[entry] + 1;
    }
    writer.writeBytes(zeros, 2 * writtenColumns);
  };
}

/** Yields one line per sequence of `params.file`: its id, then its vector. A corrupt file yields no lines. */
export async function* streamVectorTable(
  params: EncodeParams,
  warn: (message: string) => void,
): AsyncGenerator<Uint8Array> {
  const { file, encoding, k = DEFAULT_K[encoding], strand, countWarmUp, sparse } = params;
  if (countWarmUp && encoding !== 'pcmer') throw new InputError('--count-warm-up applies only to pcmer.');
  const encoder = new Encoder({ encoding, k, strand, countWarmUp });
  const writeRow = sparse ? writeSparseRow : createDenseRowWriter(encoder.width);
  // Output cannot be retracted, and reading is cheap relative to writing, so the file is validated first.
  for await (const batch of readSequences(file)) void batch;
  const writer = new ByteWriter();
  let [pendingValueCount, emptyRowCount] = [0, 0];
  for await (const batch of readSequences(file)) {
    const matrix = sortRows(encoder.encodeTransient(batch));
    for (let row = 0; row < matrix.rows; row++) {
      const entryCount = matrix.starts[row + 1] - matrix.starts[row];
      if (entryCount === 0) emptyRowCount++;
      writeRow(writer.writeId(batch, row), matrix, row);
      writer.writeByte(NEWLINE);
      pendingValueCount += sparse ? entryCount + 1 : matrix.width;
      if (pendingValueCount < VALUES_PER_CHUNK) continue;
      pendingValueCount = 0;
      yield writer.takeBytes();
    }
  }
  yield writer.takeBytes();
  if (emptyRowCount)
    warn(
      `${pluralize(emptyRowCount, 'sequence')} had too few consecutive unambiguous bases for k = ${k}, and so a zero vector.`,
    );
}

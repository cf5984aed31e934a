import { writeFile } from 'node:fs/promises';
import {
  isComplete,
  type Comparison,
  type ComparisonFile,
  type Measure,
} from '../contract/data/comparison.ts';
import { ByteWriter, NEWLINE, TAB } from '../io/byte-writer.ts';
import { formatTsv } from '../io/delimited.ts';
import { createPcaTable } from '../figures/comparison/pca.ts';
import { Heap } from '../runtime/heap.ts';
import { computeDissimilarity } from './alignments.ts';
import { getPairIndex } from './pairs.ts';
import { readMeasure } from './store.ts';
import { formatNewick, toPortableNames } from './tree.ts';
import { ROOT } from '../contract/data/taxonomy.ts';

type Chunks = Iterable<string | Uint8Array>;
type CellWriter = (writer: ByteWriter, i: number, j: number) => void;

const SPACE = 32;
const DECIMAL_SCALE = 1e8;
const ROWS_PER_CHUNK = 32;

/** Writes `fraction`, from 0 to 1, with eight decimals. */
function writeFraction(writer: ByteWriter, fraction: number): void {
  const scaled = Math.round(fraction * DECIMAL_SCALE);
  const decimals = scaled % DECIMAL_SCALE;
  writer.writeInteger((scaled - decimals) / DECIMAL_SCALE).writeByte('.'.charCodeAt(0));
  for (let power = DECIMAL_SCALE / 10; power > decimals && power > 1; power /= 10) writer.writeInteger(0);
  writer.writeInteger(decimals);
}

function createCellWriter(directory: string, measure: Measure, asScores: boolean, heap: Heap): CellWriter {
  const { values, selfScores } = readMeasure(directory, measure, ['values', 'selfScores'], heap);
  if (measure !== 'alignment')
    return (writer, i, j) => writer.writeInteger(i === j ? 0 : values[getPairIndex(i, j)]);
  if (asScores)
    return (writer, i, j) => writer.writeInteger(i === j ? selfScores[i] : values[getPairIndex(i, j)]);
  return (writer, i, j) =>
    writeFraction(
      writer,
      i === j ? 0 : computeDissimilarity(values[getPairIndex(i, j)], selfScores[i], selfScores[j]),
    );
}

function* generateSquareMatrix(
  header: string,
  labels: string[],
  separator: number,
  writeCell: CellWriter,
): Chunks {
  yield header;
  const writer = new ByteWriter();
  for (let i = 0; i < labels.length; i++) {
    writer.writeBytes(Buffer.from(labels[i]));
    for (let j = 0; j < labels.length; j++) writeCell(writer.writeByte(separator), i, j);
    writer.writeByte(NEWLINE);
    if ((i + 1) % ROWS_PER_CHUNK === 0) yield writer.takeBytes();
  }
  yield writer.takeBytes();
}

function* generateSampledPairs(directory: string, ids: string[]): Chunks {
  const { values, selfScores, starts, partners } = readMeasure(directory, 'alignment', [
    'values',
    'selfScores',
    'starts',
    'partners',
  ]);
  yield formatTsv([['id', 'other_id', 'score', 'dissimilarity']]);
  for (let i = 0; i < ids.length; i++) {
    const scores = values.subarray(starts[i], starts[i + 1]);
    yield formatTsv(
      Array.from(scores, (score, offset) => {
        const j = partners[starts[i] + offset];
        return [ids[i], ids[j], score, computeDissimilarity(score, selfScores[i], selfScores[j])];
      }),
    );
  }
}

/**
 * Pads the full name to PHYLIP's ten columns. Strict parsers accept it if it fits; relaxed parsers always do.
 */
const formatPhylipName = (id: string) => id.padEnd(10);

type FileSelection = Pick<ComparisonFile, 'measure' | 'format'>;

function generateChunks(
  directory: string,
  comparison: Comparison,
  { measure, format }: FileSelection,
  heap: Heap,
): Chunks {
  const { info, views, taxonomy, taxa } = comparison;
  const ids = toPortableNames(comparison.ids);
  if (!isComplete(info, measure)) return generateSampledPairs(directory, ids);
  if (format === 'pca') return [formatTsv(createPcaTable({ ...comparison, ids }, views[measure]!.pca!))];
  if (format === 'upgma' || format === 'nj') {
    const arrays = readMeasure(directory, measure, [`${format}Children`, `${format}Lengths`]);
    return [
      formatNewick(
        { children: arrays[`${format}Children`], lengths: arrays[`${format}Lengths`] },
        ids,
        taxa.map((taxon) => (taxon === ROOT ? '' : taxonomy.names[taxon])),
      ),
    ];
  }
  const writeCell = createCellWriter(directory, measure, format === 'scores', heap);
  return format === 'phylip'
    ? generateSquareMatrix(`${ids.length}\n`, ids.map(formatPhylipName), SPACE, writeCell)
    : generateSquareMatrix(formatTsv([['id', ...ids]]), ids, TAB, writeCell);
}

/**
 * Writes one of the comparison's text files. A matrix is read into `heap`, and that memory is released
 * afterwards.
 */
export async function writeTextFile(
  directory: string,
  comparison: Comparison,
  selection: FileSelection,
  path: string,
  heap = new Heap(),
): Promise<void> {
  const { top } = heap;
  await writeFile(path, generateChunks(directory, comparison, selection, heap));
  heap.top = top;
}

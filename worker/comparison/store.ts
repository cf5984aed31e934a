/**
 * A comparison's directory. comparison.sqlite has the summary, the names and what the figures need.
 * sequences.bin has the oriented sequences. <measure>.bin has that measure's values, trees and neighbours.
 */
import { join } from 'node:path';
import * as z from 'zod';
import { compareSchema, type CompareParams } from '../contract/jobs/compare.ts';
import {
  comparisonInfoSchema,
  listCompleteMeasures,
  MEASURES,
  measureViewSchema,
  type Comparison,
  type ComparisonInfo,
  type Measure,
  type PairAlignment,
  type SequenceDetail,
  type TreeMethod,
} from '../contract/data/comparison.ts';
import { InputError } from '../contract/common/failure.ts';
import { Encoder, toSequences } from '../encoding/encoder.ts';
import { toDenseRow } from '../encoding/sparse.ts';
import { packSequences, getSequence } from '../io/batch.ts';
import { readArrays, writeArrays, type Allocator } from '../storage/array-file.ts';
import { readDocuments, writeDocuments } from '../storage/documents.ts';
import { getNeighbours, type NearestNeighbours } from './nearest.ts';
import type { SequenceSet } from './sequence-set.ts';
import { traceAlignment } from './traceback.ts';
import { toStoredSchema } from '../contract/common/stored.ts';

const KIND = 'comparison';

/** Values are in the order of `PairSet`. A sampled alignment has no trees and no neighbours. */
export type MeasureArrays = {
  /** An encoding's distances, or the alignment's scores. */
  values: Uint32Array;
  selfScores?: Uint32Array;
  starts?: Uint32Array;
  partners?: Uint16Array;
} & Partial<
  NearestNeighbours &
    Record<`${TreeMethod}Children`, Uint32Array> &
    Record<`${TreeMethod}Lengths`, Float64Array>
>;

type StoredSequences = { bases: Uint8Array; starts: Uint32Array; reversed: Uint8Array };

const getSequencesPath = (directory: string) => join(directory, 'sequences.bin');
const getMeasurePath = (directory: string, measure: Measure) => join(directory, `${measure}.bin`);

export function writeMeasure(directory: string, measure: Measure, arrays: MeasureArrays): void {
  writeArrays(getMeasurePath(directory, measure), arrays);
}

export function readMeasure<Name extends keyof MeasureArrays>(
  directory: string,
  measure: Measure,
  arrayNames: Name[],
  allocator?: Allocator,
): Required<Pick<MeasureArrays, Name>> {
  return readArrays(getMeasurePath(directory, measure), allocator, arrayNames);
}

export function writeComparison(
  directory: string,
  { taxonomy, ...documents }: Comparison,
  set: SequenceSet,
  params: CompareParams,
): void {
  const { bases, starts } = packSequences(set.sequences);
  writeArrays(getSequencesPath(directory), {
    bases,
    starts,
    reversed: set.reversed,
  } satisfies StoredSequences);
  writeDocuments(directory, KIND, { ...documents, params }, taxonomy);
}

export function readComparisonInfo(directory: string): ComparisonInfo {
  return readDocuments(directory, KIND, (documents) => {
    documents.verifyArrayFiles();
    return documents.readRequired('info', comparisonInfoSchema);
  });
}

export function readComparisonParams(directory: string): CompareParams {
  return readDocuments(directory, KIND, (documents) =>
    documents.readRequired('params', toStoredSchema(compareSchema)),
  );
}

export function readComparison(directory: string): Comparison {
  return readDocuments(directory, KIND, ({ readRequired, readTaxonomy }) => ({
    info: readRequired('info', comparisonInfoSchema),
    ids: readRequired('ids', z.array(z.string())),
    taxa: readRequired('taxa', z.array(z.number())),
    views: readRequired('views', z.partialRecord(z.enum(MEASURES), measureViewSchema)),
    taxonomy: readTaxonomy(),
  }));
}

function readSequences(directory: string, requestedIndices: number[]): StoredSequences {
  const stored = readArrays<StoredSequences>(getSequencesPath(directory));
  if (requestedIndices.some((sequence) => sequence >= stored.reversed.length)) {
    throw new InputError(
      `Sequence index ${Math.max(...requestedIndices)} is out of range: this comparison has ${stored.reversed.length} sequences.`,
    );
  }
  return stored;
}

export function readSequenceDetail(directory: string, sequence: number): SequenceDetail {
  const info = readComparisonInfo(directory);
  const stored = readSequences(directory, [sequence]);
  const bases = getSequence(stored, sequence);
  const encoder = new Encoder({ encoding: 'pcmer', k: info.k, strand: 'forward' });
  const counts = toDenseRow(encoder.encode(toSequences([bases])), 0);
  const nearest = listCompleteMeasures(info).map((measure) => [
    measure,
    getNeighbours(readMeasure(directory, measure, ['neighbours', 'distances']), info.sequences, sequence),
  ]);
  return {
    length: bases.length,
    reversed: stored.reversed[sequence] === 1,
    pcmer: [0, 1, 2].map((vector) => [...counts.subarray(vector << info.k, (vector + 1) << info.k)]),
    nearest: Object.fromEntries(nearest),
  };
}

export function readPairAlignment(directory: string, a: number, b: number): PairAlignment {
  const { alignment } = readComparisonInfo(directory);
  if (!alignment) throw new InputError('This comparison was made without alignment.');
  const stored = readSequences(directory, [a, b]);
  return traceAlignment(getSequence(stored, a), getSequence(stored, b), alignment.scoring);
}

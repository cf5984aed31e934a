/** Amplicon samples contain many duplicates, so each distinct sequence is classified once per batch. */
import { Dereplicator } from '../../../sequence/dereplicator.ts';
import { computeSpanOffsets, type CometaCalls } from '../score/calls.ts';
import type { Reads } from '../score/descent.ts';

interface DereplicatedReads {
  reads: Reads;
  /** For each record of the batch, its index in `reads`. */
  uniqueIndices: Uint32Array;
}

/** Below this fraction of duplicates, expanding the calls costs more than dereplication saves. */
const MIN_DUPLICATE_FRACTION = 0.05;

const dereplicator = new Dereplicator();

export function dereplicateReads(reads: Reads): DereplicatedReads | undefined {
  const { first, count, mates } = reads;
  const uniqueIndices = new Uint32Array(count);
  dereplicator.clear();
  for (let record = 0; record < count; record++)
    uniqueIndices[record] = dereplicator.addRecord(reads, record);
  if (dereplicator.count > (1 - MIN_DUPLICATE_FRACTION) * count) return undefined;
  return { reads: { first, ...dereplicator.copyRecords(mates) }, uniqueIndices };
}

type IntegerArray = Uint8Array | Uint16Array | Uint32Array | Int32Array;

/** Concatenates the rows at `uniqueIndices`. Row r is values[getRowStart(r), getRowStart(r + 1)). */
function gatherRows<Values extends IntegerArray>(
  values: Values,
  uniqueIndices: Uint32Array,
  getRowStart: (row: number) => number,
): Values {
  let length = 0;
  for (const uniqueIndex of uniqueIndices) length += getRowStart(uniqueIndex + 1) - getRowStart(uniqueIndex);
  const gathered = new (values.constructor as new (length: number) => Values)(length);
  let to = 0;
  for (const uniqueIndex of uniqueIndices) {
    for (let from = getRowStart(uniqueIndex), end = getRowStart(uniqueIndex + 1); from < end; from++)
      gathered[to++] = values[from];
  }
  return gathered;
}

/** Expands the calls of the distinct records to the whole batch. `calls` must have no match lists. */
export function expandCalls(calls: CometaCalls, { reads, uniqueIndices }: DereplicatedReads): CometaCalls {
  const expandRows = <Values extends IntegerArray>(values: Values) => {
    const width = values.length / reads.count;
    return gatherRows(values, uniqueIndices, (row) => row * width);
  };
  const offsets = computeSpanOffsets(calls);
  return {
    taxa: expandRows(calls.taxa),
    confidence: expandRows(calls.confidence),
    reasons: expandRows(calls.reasons),
    scores: expandRows(calls.scores),
    runnerUps: expandRows(calls.runnerUps),
    spanCounts: expandRows(calls.spanCounts),
    spans: gatherRows(calls.spans, uniqueIndices, (row) => offsets[2 * row]),
  };
}

/** Joins two batches that have the same records, one mate each, without a call per record. */
import { copyBytes, getThreadHeap, loadKernel, viewBytes } from '../runtime/heap.ts';
import type { Batch } from './batch.ts';
import { getMateSuffixLength, NOT_MATES } from './pairs.ts';

interface Kernel {
  interleaveStrings(
    forward: number,
    forwardStarts: number,
    reverse: number,
    reverseStarts: number,
    count: number,
    target: number,
    targetEnds: number,
  ): void;
}

/** The kernel's overrun. */
const PADDING_BYTES = 16;

let kernel: Kernel | undefined;

function interleaveColumn(forward: Batch, reverse: Batch, column: 'bases' | 'qualities') {
  const heap = getThreadHeap();
  const { top } = heap;
  const copyToHeap = (array: ArrayBufferView) => {
    const copy = heap.reserveBuffer(array.byteLength);
    copyBytes(viewBytes(array), copy);
    return copy.byteOffset;
  };
  const bytes = Buffer.allocUnsafeSlow(forward.bases.length + reverse.bases.length);
  const starts = new Uint32Array(2 * forward.count + 1);
  const [target, ends] = [bytes.length + PADDING_BYTES, starts.byteLength].map((size) =>
    heap.reserveBuffer(size),
  );
  kernel ??= loadKernel<Kernel>('interleave', heap.memory);
  kernel.interleaveStrings(
    copyToHeap(forward[column]!),
    copyToHeap(forward.starts),
    copyToHeap(reverse[column]!),
    copyToHeap(reverse.starts),
    forward.count,
    target.byteOffset,
    ends.byteOffset,
  );
  copyBytes(target, bytes);
  copyBytes(ends, viewBytes(starts.subarray(1)));
  heap.top = top;
  return { bytes: new Uint8Array(bytes.buffer, 0, bytes.length), starts };
}

/** Returns the ids without their mate suffixes, or undefined if two of them are not those of mates. */
function joinIds(forward: Batch, reverse: Batch): Pick<Batch, 'ids' | 'idStarts'> | undefined {
  const ids = new Uint8Array(forward.ids.length);
  const idStarts = new Uint32Array(forward.count + 1);
  let length = 0;
  for (let record = 0; record < forward.count; record++) {
    const suffixLength = getMateSuffixLength(forward, record, reverse, record);
    if (suffixLength === NOT_MATES) return undefined;
    for (
      let offset = forward.idStarts[record], end = forward.idStarts[record + 1] - suffixLength;
      offset < end;
      offset++
    )
      ids[length++] = forward.ids[offset];
    idStarts[record + 1] = length;
  }
  return { ids: ids.subarray(0, length), idStarts };
}

const areEqual = (a: ArrayBufferView, b: ArrayBufferView) => viewBytes(a).equals(viewBytes(b));

/** Returns what `joinMates` does, in new arrays; or undefined for mates that do not agree, which it reports. */
export function interleaveMates(forward: Batch, reverse: Batch): Batch | undefined {
  const { first, count, ids, idStarts, sizes } = forward;
  if (count !== reverse.count || !forward.qualities !== !reverse.qualities) return undefined;
  const hasSameIds = areEqual(ids, reverse.ids) && areEqual(idStarts, reverse.idStarts);
  const joinedIds = hasSameIds ? { ids: ids.slice(), idStarts: idStarts.slice() } : joinIds(forward, reverse);
  if (!joinedIds) return undefined;
  const { bytes: bases, starts } = interleaveColumn(forward, reverse, 'bases');
  const batch: Batch = {
    first,
    count,
    mates: 2,
    bases,
    starts,
    ...joinedIds,
    qualitySum: forward.qualitySum + reverse.qualitySum,
  };
  if (sizes?.some((size) => size !== 1)) batch.sizes = sizes.slice();
  if (forward.qualities) batch.qualities = interleaveColumn(forward, reverse, 'qualities').bytes;
  return batch;
}

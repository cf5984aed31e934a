/** Finds the marker gene in a read that is too long to align in full, such as a nanopore read of a genome. */
import { getSequence, packSequences } from '../../io/batch.ts';
import { MAX_MATE_LENGTH, QUERY_BATCH_SIZE, type NeighbourSearch, type Reads } from './search.ts';

/** Windows overlap by half, so one of them holds at least 1,000 bases of the gene, or all of it. */
const WINDOW_STEP = 1000;

/** Returns the window of `read` that shares the most features with one reference, extended by a step each way. */
function findBestRegion(search: NeighbourSearch, read: Uint8Array): Uint8Array {
  const windowCount = Math.ceil(read.length / WINDOW_STEP) - 1;
  let [bestWindow, bestCount] = [0, -1];
  for (let first = 0; first < windowCount; first += QUERY_BATCH_SIZE) {
    const windows = Array.from({ length: Math.min(QUERY_BATCH_SIZE, windowCount - first) }, (_, i) =>
      read.subarray((first + i) * WINDOW_STEP, (first + i + 2) * WINDOW_STEP),
    );
    search.rankCandidates({ ...packSequences(windows), mates: 1, count: windows.length }, 0, windows.length);
    for (let i = 0; i < windows.length; i++) {
      const [, sharedCount = 0] = search.getRanking(i);
      if (sharedCount > bestCount) [bestWindow, bestCount] = [first + i, sharedCount];
    }
  }
  return read.subarray(Math.max(0, bestWindow - 1) * WINDOW_STEP, (bestWindow + 3) * WINDOW_STEP);
}

/** Returns `reads` with each sequence over MAX_MATE_LENGTH replaced by its best-matching region. */
export function locateGenes(search: NeighbourSearch, reads: Reads): Reads {
  const { starts, count, mates } = reads;
  if (!starts.some((start, i) => starts[i + 1] - start > MAX_MATE_LENGTH)) return reads;
  const regions = Array.from({ length: count * mates }, (_, index) => {
    const read = getSequence(reads, index);
    return read.length > MAX_MATE_LENGTH ? findBestRegion(search, read) : read;
  });
  return { ...packSequences(regions), mates, count };
}

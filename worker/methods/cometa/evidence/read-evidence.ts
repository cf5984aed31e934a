/** The per-read evidence stored in calls.bin. */
import { getCalledTaxon } from '../../../classifier/calls.ts';
import {
  MATCH_RATE_BIN_COUNT,
  type GroupMatch,
  type ReadEvidence,
  type TaxonReads,
} from '../../../contract/queries/cometa.ts';
import { toMinPercent } from '../../../contract/data/result.ts';
import { isInClade, ROOT } from '../../../contract/data/taxonomy.ts';
import { getRecordId } from '../../../io/batch.ts';
import { readCalls, type CallBlock, type StoredResult } from '../../../classifier/stored-result.ts';
import { LIST_WORDS, Outcome, computeSpanOffsets, type CometaCalls } from '../score/calls.ts';
import { assertCometaResult } from '../index/stored.ts';

export type CometaBlock = CallBlock & CometaCalls;

export function countCoveredBases({ spans }: CometaCalls, from: number, to: number): number {
  let coveredBaseCount = 0;
  for (let offset = from; offset < to; offset += 2) coveredBaseCount += spans[offset + 1] - spans[offset];
  return coveredBaseCount;
}

/**
 * Offsets in `lists` of the groups where the descent of `record` ended. There are several if it followed
 * ties.
 */
export function findTerminalEntries(
  { lists, listStarts }: CometaCalls,
  record: number,
  parents: Int32Array,
): number[] {
  const followedOffsets = [];
  for (let offset = listStarts![record]; offset < listStarts![record + 1]; offset += LIST_WORDS) {
    if (lists![offset + 2] & Outcome.followed) followedOffsets.push(offset);
  }
  const internalGroups = new Set(followedOffsets.map((offset) => parents[lists![offset]]));
  return followedOffsets.filter((offset) => !internalGroups.has(lists![offset]));
}

function buildReadEvidence(
  { taxonomy, info }: StoredResult,
  block: CometaBlock,
  firstRecord: number,
  record: number,
): ReadEvidence {
  const offsets = computeSpanOffsets(block);
  const buildGroupMatch = (taxon: number, spanListIndex: number): GroupMatch => {
    const [from, to] = offsets.subarray(2 * record + spanListIndex);
    return {
      name: taxonomy.names[taxon],
      rank: taxonomy.ranks[taxon],
      score: countCoveredBases(block, from, to),
      spans: Array.from({ length: (to - from) / 2 }, (_, i) => [
        block.spans[from + 2 * i],
        block.spans[from + 2 * i + 1],
      ]),
    };
  };
  const mateCount = info.paired ? 2 : 1;
  const starts = (block.trimmedStarts ?? block.starts).subarray(record * mateCount);
  return {
    record: firstRecord + record,
    id: getRecordId(block, record),
    lengths: Array.from({ length: mateCount }, (_, mate) => starts[mate + 1] - starts[mate]),
    guess: buildGroupMatch((block.unrevisedTaxa ?? block.taxa)[record], 0),
    runnerUp: block.runnerUps[record] === ROOT ? undefined : buildGroupMatch(block.runnerUps[record], 1),
  };
}

/**
 * For the records classified within `clade`: a histogram of their match rates at that rank, and one page of
 * them.
 */
export function collectTaxonReads(
  result: StoredResult,
  clade: number,
  { confidence, offset, limit }: { confidence: number; offset: number; limit: number },
): TaxonReads {
  assertCometaResult(result);
  const { taxonomy, directory, info } = result;
  const mateCount = info.paired ? 2 : 1;
  const minPercent = toMinPercent(confidence);
  const summary: TaxonReads = { records: 0, rates: Array(MATCH_RATE_BIN_COUNT).fill(0), page: [] };
  let firstRecord = 0;
  for (const block of readCalls<CometaBlock>(directory)) {
    const { taxa, scores, sizes } = block;
    const starts = block.trimmedStarts ?? block.starts;
    for (let record = 0; record < taxa.length; record++) {
      if (
        !isInClade(taxonomy, getCalledTaxon(taxonomy, block, record, minPercent), clade) ||
        sizes?.[record] === 0
      )
        continue;
      const score = scores[record * taxonomy.height + taxonomy.depths[clade] - 1];
      const length = starts[(record + 1) * mateCount] - starts[record * mateCount];
      summary.rates[
        Math.min(MATCH_RATE_BIN_COUNT - 1, Math.floor((MATCH_RATE_BIN_COUNT * score) / length))
      ] += sizes?.[record] ?? 1;
      if (summary.records++ >= offset && summary.page.length < limit)
        summary.page.push(buildReadEvidence(result, block, firstRecord, record));
    }
    firstRecord += taxa.length;
  }
  return summary;
}

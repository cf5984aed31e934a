import type { Scoring } from '../contract/jobs/compare.ts';
import type { PairAlignment } from '../contract/data/comparison.ts';
import { AMBIGUOUS, BASE_CODES } from '../sequence/bases.ts';
import { Aligner } from './aligner.ts';

/** Per column: the best score of an alignment ending there, and of one ending in a vertical gap. */
interface Row {
  scores: Int32Array;
  verticalGapScores: Int32Array;
}

/** Fills the columns from `from` to `to`, and zeroes the one on each side, which the next row reads. */
function fillRow(
  previousRow: Row,
  { scores, verticalGapScores }: Row,
  profile: Int32Array,
  from: number,
  to: number,
  { gapOpen, gapExtend }: Scoring,
): void {
  scores[from - 1] = scores[to + 1] = verticalGapScores[to + 1] = 0;
  for (let j = from, horizontalGapScore = 0; j <= to; j++) {
    verticalGapScores[j] = Math.max(
      previousRow.verticalGapScores[j] - gapExtend,
      previousRow.scores[j] - gapOpen,
    );
    horizontalGapScore = Math.max(horizontalGapScore - gapExtend, scores[j - 1] - gapOpen);
    scores[j] = Math.max(
      0,
      previousRow.scores[j - 1] + profile[j - 1],
      verticalGapScores[j],
      horizontalGapScore,
    );
  }
}

/**
 * Returns one optimal local alignment. The forward pass stores every √n-th row as a checkpoint and the
 * traceback recomputes the rows between, so two viral genomes need about 200 MB instead of 20 GB.
 */
export function traceAlignment(a: Uint8Array, b: Uint8Array, scoring: Scoring): PairAlignment {
  const { match, mismatch, gapOpen, gapExtend } = scoring;
  const profiles = Array.from({ length: AMBIGUOUS + 1 }, (_, code) =>
    Int32Array.from(b, (base) => (code !== AMBIGUOUS && BASE_CODES[base] === code ? match : mismatch)),
  );
  const score = new Aligner([a, b], scoring).computeScores(0, [1])[0];
  // An alignment further from the diagonal than these offsets has too few bases left to reach `score`.
  const [maxOffsetBelow, maxOffsetAbove] = [a, b].map(({ length }) => length - Math.ceil(score / match));
  const createRow = (): Row => ({
    scores: new Int32Array(b.length + 2),
    verticalGapScores: new Int32Array(b.length + 2),
  });
  const stride = Math.ceil(Math.sqrt(a.length));
  const block = Array.from({ length: stride + 1 }, createRow);
  const checkpoints = [createRow()];

  /**
   * Fills `block` from checkpoint `blockIndex`. Stops at the first cell with the optimal score and returns
   * its position.
   */
  const fillBlock = (blockIndex: number) => {
    block[0] = checkpoints[blockIndex];
    for (let step = 1, i = blockIndex * stride + 1; step <= stride && i <= a.length; step++, i++) {
      const [from, to] = [Math.max(1, i - maxOffsetBelow), Math.min(b.length, i + maxOffsetAbove)];
      fillRow(block[step - 1], block[step], profiles[BASE_CODES[a[i - 1]]], from, to, scoring);
      const columnOffset = block[step].scores.subarray(from, to + 1).indexOf(score);
      if (columnOffset >= 0) return { i, j: from + columnOffset };
    }
    return undefined;
  };

  let end = score ? fillBlock(0) : { i: 0, j: 0 };
  while (!end) end = fillBlock(checkpoints.push(structuredClone(block[stride])) - 1);

  const columns: [string, string][] = [];
  const getBase = (bases: Uint8Array, position: number) => String.fromCharCode(bases[position - 1]);
  let { i, j } = end;
  let inVerticalGap = false;
  for (let loaded = -1; i > 0;) {
    const blockIndex = Math.floor((i - 1) / stride);
    if (blockIndex !== loaded) fillBlock((loaded = blockIndex));
    const [previousRow, { scores, verticalGapScores }] = block.slice(i - 1 - blockIndex * stride);
    if (inVerticalGap) {
      inVerticalGap = verticalGapScores[j] !== previousRow.scores[j] - gapOpen;
      columns.push([getBase(a, i--), '-']);
    } else if (scores[j] === 0) {
      break;
    } else if (scores[j] === previousRow.scores[j - 1] + profiles[BASE_CODES[a[i - 1]]][j - 1]) {
      columns.push([getBase(a, i--), getBase(b, j--)]);
    } else if (scores[j] === verticalGapScores[j]) {
      inVerticalGap = true;
    } else {
      let gapOriginScore = scores[j] + gapOpen - gapExtend;
      do {
        columns.push(['-', getBase(b, j--)]);
        gapOriginScore += gapExtend;
      } while (scores[j] !== gapOriginScore);
    }
  }
  columns.reverse();
  const formatRow = (side: number) => columns.map((column) => column[side]).join('');
  return { score, starts: [i, j], rows: [formatRow(0), formatRow(1)] };
}

import type { Scoring } from '../contract/jobs/compare.ts';
import { getSequence, type Batch } from '../io/batch.ts';
import { serveApi } from '../runtime/threads.ts';
import { Aligner } from './aligner.ts';

let aligner: Aligner;

const api = {
  open(packed: Pick<Batch, 'bases' | 'starts'>, scoring: Scoring): void {
    const sequences = Array.from({ length: packed.starts.length - 1 }, (_, i) => getSequence(packed, i));
    aligner = new Aligner(sequences, scoring);
  },
  row: (query: number, targets: Uint16Array) => ({
    scores: aligner.computeScores(query, targets),
    selfScore: aligner.computeSelfScore(query),
  }),
};

export type AlignmentApi = typeof api;
serveApi(api);

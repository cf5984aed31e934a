/** The exports of kernels/cometa-score.ts. Arrays are passed as addresses. */
export interface ScoreKernel {
  useColours(addresses: number, minBitsetTaxa: number, bitsetBytes: number): void;
  useGroups(slotClades: number, taxonSlots: number, levelCount: number): void;
  useTaxa(table: number, taxonCount: number, height: number): void;
  useSpecies(taxonSpecies: number, matchIndices: number, matches: number): void;
  useRule(
    k: number,
    stride: number,
    seed: number,
    cutoff: number,
    followsTies: boolean,
    breaksTies: boolean,
    compareOnly: boolean,
    stopsAtCutoff: boolean,
    filtersLowComplexity: boolean,
    mergesMates: boolean,
    storesMatchLists: boolean,
    assignsClasses: boolean,
  ): void;
  useHits(bases: number, starts: number, hits: number, hitCount: number, covers: number): void;
  useIntervals(intervals: number): void;
  useWorkBuffers(results: number, mergeBuffer: number, probeBuffer: number): void;
  useCalls(
    taxa: number,
    confidence: number,
    reasons: number,
    scores: number,
    runnerUps: number,
    spanCounts: number,
    spans: number,
    listStarts: number,
    lists: number,
  ): void;
  useMargins(lengths: number, scores: number, runnerUpScores: number, probes: number): void;
  useClasses(
    recordCount: number,
    keyStarts: number,
    keys: number,
    sums: number,
    recordClasses: number,
    candidateScores: number,
    slots: number,
    candidates: number,
  ): void;
  classifyRecords(firstRecord: number, count: number, mates: number): number;
  /** The end addresses of the outputs whose length varies. */
  spanEnd: { value: number };
  listEnd: { value: number };
  candidateScoreEnd: { value: number };
  classCount: { value: number };
}

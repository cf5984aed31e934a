/** Match scores of each record's prediction and of its best sibling. Rows correspond to those of `Calls`. */
export interface Margins {
  /** The predicted taxon. The descent stops at a tie. */
  taxa: Int32Array;
  /** Total length of both mates, or the length of the merged read. */
  lengths: Uint32Array;
  scores: Uint32Array;
  /** 0 where no sibling matched. */
  runnerUpScores: Uint32Array;
  /** As in `CometaCalls`. */
  runnerUps: Int32Array;
  /** `PROBE_WORDS` values per record and rank. Rows that the descent did not reach are uninitialized. */
  probes: Float32Array;
}

/** Offsets of the probe means of one record and rank, as defined in kernels/cometa/probes.ts. */
export const ProbeField = {
  containment: 0,
  runnerUpContainment: 1,
  vote: 2,
  runnerUpVote: 3,
  likelihood: 4,
  runnerUpLikelihood: 5,
  matched: 6,
} as const;
export const PROBE_WORDS = 7;

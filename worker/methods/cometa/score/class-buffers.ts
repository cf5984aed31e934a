/** The memory in which kernels/cometa/read-classes.ts assigns the records of a batch to their classes. */
import { FIELD_COUNT, type ReadClasses } from '../../../classifier/read-classes.ts';
import type { ClassBlock } from '../../../classifier/species-evidence.ts';
import { Arena, countWords } from '../arena.ts';
import type { Colours } from '../index/colours.ts';
import type { ScoreKernel } from './kernel.ts';

export type BatchClasses = ReadClasses & Pick<ClassBlock, 'recordClasses' | 'candidateScores'>;

export function listClassArrays(classes?: BatchClasses): ArrayBufferView[] {
  return Object.values(classes ?? {}).filter((value) => typeof value !== 'number');
}

/** A bin and at most 12 candidates. */
const MAX_KEY_WORDS = 13;
/** The size of `SpeciesMatch` in kernels/cometa/species.ts. */
const SPECIES_MATCH_BYTES = 32;

export class ClassBuffers {
  private readonly kernel: ScoreKernel;
  private readonly arena: Arena;

  constructor(kernel: ScoreKernel, { memory, taxonSpecies }: Colours, taxonCount: number) {
    this.kernel = kernel;
    this.arena = new Arena(memory);
    const { indices, matches } = new Arena(memory).allocateRegions({
      indices: 4 * taxonCount,
      matches: SPECIES_MATCH_BYTES * taxonCount,
    });
    kernel.useSpecies(taxonSpecies.byteOffset, indices, matches);
  }

  /** Returns a function that copies the classes, once the kernel has classified the batch. */
  startBatch(recordCount: number): () => BatchClasses {
    const { kernel, arena } = this;
    const maxKeyBytes = 4 * MAX_KEY_WORDS * recordCount;
    const { keyStarts, keys, sums, recordClasses, candidateScores, slots, candidates } =
      arena.allocateRegions({
        slots: 16 * recordCount,
        candidates: 4 * (MAX_KEY_WORDS + 1),
        recordClasses: 4 * recordCount,
        keyStarts: 4 * (recordCount + 1),
        keys: maxKeyBytes,
        sums: FIELD_COUNT * maxKeyBytes,
        candidateScores: 2 * maxKeyBytes,
      });
    kernel.useClasses(recordCount, keyStarts, keys, sums, recordClasses, candidateScores, slots, candidates);
    return () => {
      const count = kernel.classCount.value;
      const starts = arena.copyArray(Uint32Array, keyStarts, count + 1);
      return {
        count,
        keyStarts: starts,
        keys: arena.copyArray(Int32Array, keys, starts[count]),
        sums: new Float64Array(arena.viewArray(Uint32Array, sums, FIELD_COUNT * starts[count])),
        recordClasses: arena.copyArray(Uint32Array, recordClasses, recordCount),
        candidateScores: arena.copyArray(
          Uint32Array,
          candidateScores,
          countWords(candidateScores, kernel.candidateScoreEnd),
        ),
      };
    };
  }
}

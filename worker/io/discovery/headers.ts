/** What the headers of a file's first reads show about its origin. */
import type { TextRecord } from '../record-text.ts';
import { findMode } from '../mode.ts';
import type { ReadFile } from './read-files.ts';

const ILLUMINA_DESCRIPTION = /^\S+ ([1-4]):[YN]:\d+:(\S*)/;

/** Tests for ids that are only a counter, such as `read0`, which unrelated files also have. */
export const hasGenericIds = ({ records }: ReadFile) =>
  records.every(({ id }) => /^\D*(\d+\D*)?(\/[12])?$/.test(id));

/** Returns the read number that the header states, as in `id/2` and `id 2:N:0:1`. */
export function getMateNumber({ id, header }: TextRecord): string | undefined {
  return (ILLUMINA_DESCRIPTION.exec(header) ?? /\/([1-4])$/.exec(id))?.[1];
}

/** Returns the run, flow cell and lane of Illumina or MGI reads. */
export function getFlowCellLane({ records }: ReadFile): string | undefined {
  const match = /^((?:[^:]+:){3}\d)(?::\d+){3}|^([^:]+:\d)(?::\d+){3}|^(\w+L\d)C\d{3}R\d{3}/.exec(
    records[0]?.id,
  );
  return match?.slice(1).find(Boolean);
}

/** Returns the most frequent index sequence, or the sample number that some instruments write instead. */
function getSampleIndex({ records }: ReadFile): string | undefined {
  return findMode(records.flatMap(({ header }) => ILLUMINA_DESCRIPTION.exec(header)?.[2] || []));
}

/** Demultiplexing allows one mismatch in each of two indices. */
const MAX_INDEX_MISMATCHES = 2;

export function haveDifferentIndices(a: ReadFile, b: ReadFile): boolean {
  const [indexA, indexB] = [a, b].map(getSampleIndex);
  if (!indexA || !indexB) return false;
  if (/\d/.test(indexA + indexB)) return indexA !== indexB;
  const mismatches = [...indexA].filter((base, i) => base !== indexB[i] && base !== 'N' && indexB[i] !== 'N');
  return mismatches.length > MAX_INDEX_MISMATCHES;
}

/** Reads that sequencers and trimmers write beside the samples. */
import { basename, dirname, join } from 'node:path';
import { ORPHAN_TOKEN } from './mates.ts';
import type { LaneGroup } from './naming-schemes.ts';
import type { ReadFile } from './read-files.ts';

const UNASSIGNED_REASON = 'reads that demultiplexing assigned to no sample';

/** Each pattern matches `grandparent/parent/stem`. */
const LEFTOVER_PATTERNS: [RegExp, reason: string][] = [
  [
    /(^|\/)((fastq|bam)_)?fail\/|\/[A-Z]{3}\d+_fail_[^/]*$|\bfail_reads\b|\.scraps$/,
    'reads that failed the sequencer’s quality filter',
  ],
  [
    /\/Undetermined(_S0)?([._][^/]*)?$|_undecoded(_[12])?$|\/unclassified(\/[^/]*)?$|_(pass_)?unclassified_[\da-f]{8}[^/]*$|_unclassified$|\.(unassigned|unbarcoded)$/i,
    UNASSIGNED_REASON,
  ],
];

/** Two indices and a UMI. Reads of a sample are longer. */
const MAX_INDEX_READ_LENGTH = 28;

const createKey = (directory: string, stem: string) => join(directory, stem).toLowerCase();

/** Returns the files of index reads: named so beside their reads, or short with the ids of longer reads. */
export function findIndexFiles(files: ReadFile[]): Set<ReadFile> {
  const keys = new Set(files.map(({ directory, stem }) => createKey(directory, stem)));
  const isShort = ({ records }: ReadFile) =>
    records.every(({ bases }) => bases.length <= MAX_INDEX_READ_LENGTH);
  const getReadKey = ({ directory, records }: ReadFile) => `${directory}\0${records[0]?.id}`;
  const longFilesByRead = Map.groupBy(
    files.filter((file) => !isShort(file)),
    getReadKey,
  );
  const isIndexFile = (file: ReadFile) => {
    const { directory, stem, records } = file;
    const [, prefix, suffix] = /^(.*[._-]|)(?:I|index)[12]?($|[._-].*)/i.exec(stem) ?? [];
    const getSiblingKey = (token: string) => createKey(directory, prefix + token + suffix);
    if (
      prefix !== undefined &&
      isShort(file) &&
      ['R1', '1', 'read1'].some((token) => keys.has(getSiblingKey(token)))
    )
      return true;
    const hasRunIds = /^([^:]+:){4}|^[SED]RR\d/.test(records[0]?.id);
    return /_I[12]_\d{3}$/.test(stem)
      ? keys.has(getSiblingKey('R1'))
      : hasRunIds && isShort(file) && longFilesByRead.has(getReadKey(file));
  };
  return new Set(files.filter(isIndexFile));
}

/** Returns the name of the pairs whose orphans `stem` would hold. */
function getOrphanPrefix(stem: string): string | undefined {
  if (/^[SED]RR\d+$/.test(stem)) return stem;
  const tokenOffset = stem.search(ORPHAN_TOKEN);
  return tokenOffset < 0 ? undefined : stem.slice(0, tokenOffset);
}

const removeMateTokens = (name: string) =>
  name.replace(/[._-](paired|R?[12]|forward|reverse)(?=$|[._-])(?![._-]R?[12]\b)/gi, '');

/** Returns the reason for which each of some `groups` is not a sample. It never returns all groups. */
export function findLeftovers(groups: LaneGroup[]): Map<LaneGroup, string> {
  const lanes = groups.flatMap((group) => group.lanes);
  const pairKeys = new Set(
    lanes.flatMap(({ files, prefix }) =>
      files[1] ? createKey(files[0].directory, removeMateTokens(prefix)) : [],
    ),
  );
  const directories = new Set(lanes.map(({ files }) => files[0].directory));
  const findReason = ({ lanes: [{ files }] }: LaneGroup) => {
    const [{ directory, stem }] = files;
    const tail = [basename(dirname(directory)), basename(directory), stem].join('/');
    const orphanPrefix = files.length === 1 && getOrphanPrefix(stem);
    if (orphanPrefix && pairKeys.has(createKey(directory, removeMateTokens(orphanPrefix))))
      return 'unpaired reads beside the pairs of the same sample';
    const fastqDirectory = directory.replace(/\bbam_pass\b/, 'fastq_pass');
    if (fastqDirectory !== directory && directories.has(fastqDirectory))
      return 'the same reads as in fastq_pass';
    return LEFTOVER_PATTERNS.find(([pattern]) => pattern.test(tail))?.[1];
  };
  const reasons = new Map<LaneGroup, string>();
  for (const group of groups) {
    const reason = findReason(group);
    if (reason) reasons.set(group, reason);
  }
  // A user who selects only such files means them. Of those, failed reads are the least likely to be meant.
  if (reasons.size < groups.length) return reasons;
  const failed = new Map(reasons.entries().filter(([, reason]) => reason !== UNASSIGNED_REASON));
  return failed.size < groups.length ? failed : new Map();
}

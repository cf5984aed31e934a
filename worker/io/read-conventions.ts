/** Conventions of other programs that change what a record means, and their conversion to ordinary records. */
import { InputError } from '../contract/common/failure.ts';
import { formatRecord, overlapAsMates, parseTextRecords, type TextRecord } from './record-text.ts';

/** USEARCH and VSEARCH; QIIME 1's seqs.fna; nanopore basecallers. */
const SAMPLE_LABEL = /;(?:sample|barcodelabel)=([^;\s]+)|^(\S+)_\d+ .*\borig_bc=|\sbarcode=(\S+)/;

/** Returns the name of the sample that `header` assigns its record to, if any. */
export function getSampleLabel(header: string): string | undefined {
  return SAMPLE_LABEL.exec(header)?.slice(1).find(Boolean);
}

const SWARM_ID = /^(?=\d*[a-f])([\da-f]{6,})_(\d+)$/;

/** Swarm names a sequence by its hash and abundance, and sorts by descending abundance. */
function hasSwarmAbundances(records: TextRecord[]): boolean {
  const matches = records.flatMap(({ header }) =>
    [SWARM_ID.exec(header) ?? []].filter(({ length }) => length),
  );
  return (
    matches.length === records.length &&
    new Set(matches.map(([, hash]) => hash)).size === records.length &&
    matches.every(([, , size], index) => index === 0 || Number(size) <= Number(matches[index - 1][2]))
  );
}

function addSizeAnnotation(record: TextRecord): string {
  const size = /_(\d+)$/.exec(record.id)?.[1] ?? '';
  return formatRecord({ ...record, header: `${record.header} ;size=${size}` });
}

export const SRA_READ_ID = /^[SED]RR\d+\.\d+$/;
/** Two Illumina reads of 301 cycles. */
export const MAX_PAIR_LENGTH = 602;
export const UNSPLIT_ADVICE = 'Download it again with "fasterq-dump", or "fastq-dump --split-files".';

/** Without --split-files, fastq-dump writes both mates of a pair end to end as one read. */
function hasJoinedMates(records: TextRecord[]): boolean {
  const joinedCount = records.filter(({ id, bases }) => {
    const midpoint = bases.length >> 1;
    const isCandidate = SRA_READ_ID.test(id) && bases.length <= MAX_PAIR_LENGTH;
    return isCandidate && overlapAsMates(bases.slice(0, midpoint), bases.slice(midpoint));
  }).length;
  return 2 * joinedCount > records.length;
}

function createMateSplitter(file: string, pairLength: number) {
  return ({ id, bases, qualities }: TextRecord) => {
    if (bases.length !== pairLength || pairLength % 2) {
      throw new InputError(
        `each read is two mates end to end, as fastq-dump writes them without --split-files, and their lengths vary. ${UNSPLIT_ADVICE}`,
        { file, id },
      );
    }
    const formatMate = (mate: number) => {
      const range = [((mate - 1) * pairLength) / 2, (mate * pairLength) / 2];
      return formatRecord({
        header: `${id}/${mate}`,
        bases: bases.slice(...range),
        qualities: qualities?.slice(...range),
      });
    };
    return formatMate(1) + formatMate(2);
  };
}

/** Returns the conversion that the file starting with `head` needs, if any. */
export function findRecordConversion(
  file: string,
  head: Buffer,
  isWholeFile: boolean,
): ((record: TextRecord) => string) | undefined {
  if (!/^(>[\da-f]+_\d|[>@][SED]RR\d)/.test(head.toString('latin1', 0, 80))) return;
  const records = [...parseTextRecords(head.toString('latin1'))].slice(0, isWholeFile ? undefined : -1);
  if (records.length > 1 && hasSwarmAbundances(records)) return addSizeAnnotation;
  if (hasJoinedMates(records)) return createMateSplitter(file, records[0].bases.length);
}

/** Pairs files. Names propose mates, and their first reads confirm or refute them. */
import { basename, dirname } from 'node:path';
import { haveCommonKmer, overlapAsMates } from '../record-text.ts';
import { getMateNumber, hasGenericIds } from './headers.ts';
import type { Lane, ReadFile } from './read-files.ts';

interface MateConvention {
  tokens: [first: string, second: string];
  /** Tokens of files that would make the two part of a numbered series. */
  seriesTokens?: string[];
  /** The tokens also name replicates, patients or sexes, so they need evidence from the reads. */
  isAmbiguous?: boolean;
}

/** In descending order of reliability. */
const MATE_CONVENTIONS: MateConvention[] = [
  { tokens: ['r1', 'r2'], seriesTokens: ['r3'] },
  { tokens: ['read1', 'read2'] },
  { tokens: ['forward', 'reverse'] },
  { tokens: ['fwd', 'rev'] },
  { tokens: ['1p', '2p'] },
  { tokens: ['1', '2'], seriesTokens: ['0', '3'], isAmbiguous: true },
  { tokens: ['f', 'r'], isAmbiguous: true },
];

/** Where index or UMI reads were numbered among the mates, and have been excluded. */
const SHIFTED_CONVENTIONS = ['r1 r3', 'r1 r4', '1 3', '1 4', '2 3', '3 4'].map((tokens): MateConvention => ({
  tokens: tokens.split(' ') as MateConvention['tokens'],
}));

/** SRA, MGI, Novogene and trimmers, whose `_1` is always a mate number. */
const KNOWN_FIRST_MATE = /(^[SED]RR\d+|_L0[1-8]_\w+|_[A-Z\d]{9}_L[1-8]|_val|[._]paired)[._]1$/;
const MATE_DIRECTORY = /^(r[12]|read[12]|forward|reverse|fwd|rev)$/i;
/** Trim Galore repeats the mate number: `a_R1_val_1` and `a_R2_val_2`. */
const REPEATED_MATE_NUMBER = /(?<=_val)_1$/;
export const ORPHAN_TOKEN = /[._-](unpaired|unmatched|singletons?|orphans?|[12]u)(?=$|[._-])/i;

/**
 * `confirmed`: the reads are mates. `generic`: the ids match, as they would in unrelated files.
 * `disordered`: mates, but not in the same order. `different`: the ids differ. `unrelated`: the headers state
 * the same read number.
 */
type Evidence = 'confirmed' | 'generic' | 'disordered' | 'different' | 'unrelated' | 'unknown';

function compareReads(first: ReadFile, second: ReadFile): Evidence {
  const pairs = first.records.slice(0, second.records.length).map((a, i) => [a, second.records[i]]);
  if (pairs.length === 0) return 'unknown';
  const [numberA, numberB] = pairs[0].map(getMateNumber);
  if (numberA && numberA === numberB) return 'unrelated';
  const [idA, idB] = pairs[0].map(({ id }) => id);
  const hasSuffixes = /[/.]1$/.test(idA) && idB === `${idA.slice(0, -1)}2`;
  const isGeneric = hasGenericIds(first);
  if (idA !== idB && !hasSuffixes) {
    const secondIds = new Set(second.records.map(({ id }) => id));
    const hasCommonId = !isGeneric && first.records.some(({ id }) => secondIds.has(id));
    return hasCommonId || (numberA && numberB) ? 'disordered' : 'different';
  }
  if (hasSuffixes || (numberA && numberB) || /^([^:]+:){4}|^[SED]RR\d/.test(idA)) return 'confirmed';
  const isUsual = (test: (a: string, b: string) => boolean) =>
    pairs.filter(([a, b]) => test(a.bases.slice(0, 600), b.bases.slice(0, 600))).length >=
    0.75 * pairs.length;
  if (isUsual(overlapAsMates)) return 'confirmed';
  // Two samples of one amplicon resemble each other on the same strand, and mates do not.
  return isGeneric || isUsual(haveCommonKmer) ? 'generic' : 'confirmed';
}

const getFormat = ({ records }: ReadFile) =>
  records[0] && (records[0].qualities === undefined ? 'FASTA' : 'FASTQ');

class MateFinder {
  readonly pairs = new Map<ReadFile, Lane>();
  readonly pairedFiles = new Set<ReadFile>();
  private readonly files: ReadFile[];
  private readonly filesByKey: Map<string, ReadFile[]>;

  constructor(files: ReadFile[]) {
    this.files = files.filter(({ stem }) => !ORPHAN_TOKEN.test(stem));
    this.filesByKey = Map.groupBy(this.files, (file) => `${file.directory}\0${file.stem.toLowerCase()}`);
  }

  private findFiles(directory: string, stem: string): ReadFile[] {
    return this.filesByKey.get(`${directory}\0${stem.toLowerCase()}`) ?? [];
  }

  /** Pairs the files that differ in `convention`'s tokens and that `accept` approves, rightmost token first. */
  pairByName(
    { tokens: [firstToken, secondToken], seriesTokens = [] }: MateConvention,
    { isDelimited }: { isDelimited: boolean },
    accept: (evidence: Evidence, isSeries: boolean, files: ReadFile[]) => boolean,
  ): void {
    const pattern = new RegExp(`${isDelimited ? '(?<=^|[._ -])' : ''}${firstToken}(?=$|[._ -])`, 'gi');
    for (const file of this.files) {
      if (this.pairedFiles.has(file)) continue;
      const { stem } = file;
      for (const { index } of [...stem.matchAll(pattern)].reverse()) {
        const [prefix, suffix] = [stem.slice(0, index), stem.slice(index + firstToken.length)];
        const findSiblings = (token: string) =>
          this.findFiles(file.directory, prefix + token + suffix.replace(REPEATED_MATE_NUMBER, '_2'));
        const isSeries = seriesTokens.some((token) => findSiblings(token).length);
        const mate = findSiblings(secondToken).find(
          (other) =>
            this.isAvailable(file, other) && accept(compareReads(file, other), isSeries, [file, other]),
        );
        if (!mate) continue;
        this.addPair({
          files: [file, mate],
          prefix: prefix.replace(/[._ -]$/, ''),
          suffix: suffix.replace(REPEATED_MATE_NUMBER, ''),
        });
        break;
      }
    }
  }

  /** Pairs `forward/a.fq` with `reverse/a.fq`, and `R1/a_1.fq` with `R2/a_2.fq`. */
  pairAcrossDirectories(): void {
    const getPrefix = ({ stem }: ReadFile) =>
      stem.replace(/[._-](r?[12]|forward|reverse|fwd|rev)(_001)?$/i, '');
    const candidates = this.files.filter(
      (file) => !this.pairedFiles.has(file) && MATE_DIRECTORY.test(basename(file.directory)),
    );
    for (const files of Map.groupBy(
      candidates,
      (file) => dirname(file.directory) + getPrefix(file),
    ).values()) {
      if (files.length === 2 && compareReads(files[0], files[1]) === 'confirmed')
        this.addPair({ files, prefix: getPrefix(files[0]), suffix: '' });
    }
  }

  private isAvailable(file: ReadFile, other: ReadFile): boolean {
    const [formatA, formatB] = [file, other].map(getFormat);
    return !this.pairedFiles.has(other) && (!formatA || !formatB || formatA === formatB);
  }

  private addPair(lane: Lane): void {
    this.pairs.set(lane.files[0], lane);
    for (const file of lane.files) this.pairedFiles.add(file);
  }
}

/** Returns the lanes in the order of `files`. Mates that are out of order are paired, and fail when read. */
export function pairFiles(files: ReadFile[], warn: (message: string) => void): Lane[] {
  const finder = new MateFinder(files);
  const isConfirmed = (evidence: Evidence) => evidence === 'confirmed';
  for (const isDelimited of [true, false]) {
    for (const convention of [...MATE_CONVENTIONS, ...(isDelimited ? SHIFTED_CONVENTIONS : [])])
      finder.pairByName(
        convention,
        { isDelimited },
        (evidence, isSeries, [first]) =>
          isConfirmed(evidence) && (isDelimited || !isSeries || !!getMateNumber(first.records[0])),
      );
  }
  finder.pairAcrossDirectories();
  for (const convention of MATE_CONVENTIONS) {
    finder.pairByName(convention, { isDelimited: true }, (evidence, isSeries, [first, second]) => {
      if (evidence === 'disordered') return true;
      if (evidence === 'unrelated' || isSeries) return false;
      if (!convention.isAmbiguous || (evidence === 'generic' && KNOWN_FIRST_MATE.test(first.stem)))
        return true;
      if (evidence === 'generic') {
        warn(
          `${basename(first.path)} and ${basename(second.path)} are treated as two samples: their read ids are only counters, and their reads do not overlap as mates do. If they are mates, pair them in a sample sheet.`,
        );
      }
      const hasOtherRole =
        /(^|[._ -])r[12]($|[._ -])/i.test(first.stem) || /^barcode\d/i.test(basename(first.directory));
      return evidence === 'unknown' && !hasOtherRole;
    });
  }
  return files.flatMap(
    (file) =>
      finder.pairs.get(file) ??
      (finder.pairedFiles.has(file) ? [] : { files: [file], prefix: file.stem, suffix: '' }),
  );
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sum } from '../../worker/contract/common/numbers.ts';
import { reverseComplement } from '../../worker/sequence/bases.ts';
import type { SimulatedRun } from './simulate.ts';

export interface VariantTable {
  samples: string[];
  rows: { sequence: string; counts: number[] }[];
}

/** Reads asvs.fasta and counts.tsv, as Metamer and both peers write them. */
export function readVariantTable(directory: string): VariantTable {
  const readLines = (name: string) => readFileSync(join(directory, name), 'utf8').split('\n').slice(0, -1);
  const fasta = readLines('asvs.fasta');
  const sequences = new Map(
    fasta.flatMap((line, i) => (i % 2 ? [] : [[line.slice(1), fasta[i + 1].toUpperCase()]])),
  );
  const [header, ...rows] = readLines('counts.tsv').map((line) => line.split('\t'));
  return {
    samples: header.slice(1),
    rows: rows.map(([id, ...counts]) => ({ sequence: sequences.get(id)!, counts: counts.map(Number) })),
  };
}

/** Whether `sequence` is `variant` on either strand, or its two ends where the reads do not span it. */
function matchesVariant(sequence: string, variant: string): boolean {
  const [head, tail = ''] = sequence.split(/N+/);
  const strands = [variant, Buffer.from(reverseComplement(Buffer.from(variant))).toString()];
  return strands.some((strand) => strand.includes(head) && strand.includes(tail));
}

/** Compares a denoised run with its truth. Recall is over the variants that have `minReads`. */
export function scoreRun({ variants, readCounts }: SimulatedRun, { rows }: VariantTable, minReads = 30) {
  const exact = new Set(rows.map(({ sequence }) => sequence));
  const truth = new Set(variants);
  const partial = rows.filter(({ sequence }) => !truth.has(sequence));
  const expected = variants.filter((_, variant) => readCounts[variant] >= minReads);
  const missed = expected.filter(
    (variant) => !exact.has(variant) && !partial.some(({ sequence }) => matchesVariant(sequence, variant)),
  );
  const spurious = partial.filter(
    ({ sequence }) => !variants.some((variant) => matchesVariant(sequence, variant)),
  );
  return {
    expectedCount: expected.length,
    recall: 1 - missed.length / expected.length,
    missed,
    falseCount: spurious.length,
    falseReadCount: sum(spurious.flatMap(({ counts }) => counts)),
    keptCount: sum(rows.map(({ counts }) => sum(counts))),
  };
}

/**
 * Infers a primer that is not in the table. Reads of one template agree throughout the gene. Tags, spacers and
 * a primer's degenerate positions vary among them, so those columns are not gene.
 */
import { IUPAC_BASES } from '../sequence/primers.ts';

const ANCHOR_LENGTH = 8;
const ANCHOR_WINDOW = 56;
/** Reads with the same bases in this range after the anchor are taken to have the same template. */
const TEMPLATE_KEY = { start: 48, end: 96 };
const MIN_TEMPLATE_READS = 4;
const MIN_TEMPLATES = 3;
/** A column varies within a template if this fraction of its reads differ from the most frequent base. */
const MIN_MINORITY_FRACTION = 0.2;
/** A column varies between templates, and so is gene, at this fraction. */
const MIN_GENE_MINORITY_FRACTION = 0.05;
/** A shorter pattern would match by chance, so a tag that has no primer after it costs this many bases. */
const MIN_PATTERN_LENGTH = 14;
const MAX_PRIMER_LENGTH = 30;
/** A base is included in the consensus if this fraction of the reads have it. */
const MIN_CONSENSUS_FRACTION = 0.08;

/** Returns the first 8-mer that nearly as many reads have as any, provided that half of the reads do. */
function findAnchor(reads: string[]): string | undefined {
  const occurrences = new Map<string, { count: number; offsetSum: number }>();
  for (const read of reads) {
    for (let offset = 0; offset + ANCHOR_LENGTH <= ANCHOR_WINDOW; offset++) {
      const kmer = read.slice(offset, offset + ANCHOR_LENGTH);
      if (read.indexOf(kmer) < offset) continue;
      const occurrence = occurrences.getOrInsert(kmer, { count: 0, offsetSum: 0 });
      occurrence.count++;
      occurrence.offsetSum += offset;
    }
  }
  const maxCount = occurrences.values().reduce((max, { count }) => Math.max(max, count), 0);
  const frequent = [...occurrences].filter(
    ([, { count }]) => count >= Math.max(0.8 * maxCount, reads.length / 2),
  );
  return frequent.sort(([, a], [, b]) => a.offsetSum / a.count - b.offsetSum / b.count)[0]?.[0];
}

function getMinorityFraction(rows: string[], column: number): number {
  const groups = Map.groupBy(rows, (row) => row[column]);
  return 1 - Math.max(...groups.values().map((group) => group.length)) / rows.length;
}

/** Returns the IUPAC letter of a column's frequent bases. */
function getConsensus(rows: string[], column: number): string {
  const isFrequent = (base: string) =>
    rows.filter((row) => row[column] === base).length >= MIN_CONSENSUS_FRACTION * rows.length;
  const bases = [...'ACGT'].filter(isFrequent).join('');
  return Object.keys(IUPAC_BASES).find((letter) => IUPAC_BASES[letter] === bases) ?? 'N';
}

/**
 * Returns the primer's consensus, if `sequences` begin with bases that vary within a
 * template. It extends to the first column that differs between templates, so it may include conserved bases.
 */
export function inferPrimer(sequences: Uint8Array[]): string | undefined {
  const reads = sequences
    .filter((bases) => bases.length >= ANCHOR_WINDOW + TEMPLATE_KEY.end)
    .map((bases) => Buffer.from(bases.subarray(0, ANCHOR_WINDOW + TEMPLATE_KEY.end)).toString('latin1'));
  const anchor = findAnchor(reads);
  if (!anchor) return undefined;
  // In every row the anchor is at column ANCHOR_WINDOW.
  const rows = reads.flatMap((read) => {
    const offset = read.indexOf(anchor);
    return offset >= 0 && offset < ANCHOR_WINDOW ? ' '.repeat(ANCHOR_WINDOW - offset) + read : [];
  });
  const templates = [
    ...Map.groupBy(rows, (row) =>
      row.slice(ANCHOR_WINDOW + TEMPLATE_KEY.start, ANCHOR_WINDOW + TEMPLATE_KEY.end),
    ).values(),
  ].filter((template) => template.length >= MIN_TEMPLATE_READS);
  const templateRows = templates.flat();
  const isVariable = (column: number) =>
    templates.filter((template) => getMinorityFraction(template, column) >= MIN_MINORITY_FRACTION).length >=
    Math.max(MIN_TEMPLATES, templates.length / 3);
  const isGene = (column: number) => getMinorityFraction(templateRows, column) >= MIN_GENE_MINORITY_FRACTION;
  const consensus = Array.from({ length: ANCHOR_WINDOW + TEMPLATE_KEY.start }, (_, column) =>
    getConsensus(rows, column),
  ).join('');
  const primerStart = /[ACGT]{4}/.exec(consensus)?.index ?? ANCHOR_WINDOW;
  let hasVariableColumn = false;
  let end = 0;
  for (; end < Math.min(consensus.length, primerStart + MAX_PRIMER_LENGTH); end++) {
    if (isVariable(end)) hasVariableColumn = true;
    else if (end >= primerStart + MIN_PATTERN_LENGTH && isGene(end)) break;
  }
  return hasVariableColumn ? consensus.slice(primerStart, end) : undefined;
}

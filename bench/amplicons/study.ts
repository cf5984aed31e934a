import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { formatCount, formatPercent } from '../../worker/contract/common/format.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { Random } from '../../worker/runtime/random.ts';
import {
  benchmarkInterleaved,
  clearPath,
  METAMER,
  printTable,
  requirePackages,
  SHARED,
  timeProcess,
} from '../harness.ts';
import { getAmpliconPath, prepareClassifier } from './classifier.ts';
import { readVariantTable, type VariantTable } from './scoring.ts';

const STUDY = join(SHARED, 'data/miseq-sop');
const listReadFiles = () =>
  readdirSync(STUDY).flatMap((name) => (name.endsWith('.gz') ? join(STUDY, name) : []));

function computeShannon({ samples, rows }: VariantTable, sample: string): number {
  const counts = rows.map((row) => row.counts[samples.indexOf(sample)]).filter(Boolean);
  const total = sum(counts);
  return -sum(counts.map((count) => (count / total) * Math.log(count / total)));
}

function correlateShannon(table: VariantTable, expected: VariantTable): number {
  const [x, y] = [table, expected].map((source) => {
    const values = expected.samples.map((sample) => computeShannon(source, sample));
    return values.map((value) => value - sum(values) / values.length);
  });
  return sum(x.map((value, i) => value * y[i])) / (Math.hypot(...x) * Math.hypot(...y));
}

export function benchmarkStudy(runsDada2: boolean): void {
  requirePackages('vsearch', ...(runsDada2 ? ['r-bioc-dada2'] : []));
  const createOutput = (name: string) => clearPath(getAmpliconPath(`study-${name}`));
  const timings: Record<string, { cpuSeconds: number }> = benchmarkInterleaved({
    Metamer: () =>
      timeProcess([
        ...METAMER,
        'denoise',
        ...listReadFiles(),
        '--threads',
        '1',
        '--out',
        createOutput('Metamer'),
      ]),
    vsearch: () => timeProcess([join(SHARED, 'tools/run-unoise'), STUDY, createOutput('vsearch')]),
  });
  if (runsDada2) timings.DADA2 = timeProcess([join(SHARED, 'tools/run-dada2'), STUDY, createOutput('DADA2')]);
  const expected = readVariantTable(join(SHARED, 'data/amplicons/dada2-miseq-sop'));
  const mockGenes = readFileSync(join(STUDY, 'HMP_MOCK.v35.fasta'), 'utf8');
  const rows = Object.entries(timings).map(([name, { cpuSeconds }]) => {
    const table = readVariantTable(getAmpliconPath(`study-${name}`));
    const mock = table.rows.filter(({ counts }) => counts[table.samples.indexOf('Mock')]);
    const trueCount = mock.filter(({ sequence }) => mockGenes.includes(sequence)).length;
    const found = new Set(table.rows.map(({ sequence }) => sequence));
    return [
      name,
      cpuSeconds.toFixed(1),
      table.rows.length,
      expected.rows.filter(({ sequence }) => found.has(sequence)).length,
      formatCount(sum(table.rows.map(({ counts }) => sum(counts)))),
      `${trueCount} / ${mock.length - trueCount}`,
      correlateShannon(table, expected).toFixed(3),
    ];
  });
  const header = [
    '',
    'CPU s',
    'Variants',
    `Of DADA2’s ${expected.rows.length}`,
    'Pairs kept',
    'Mock: true / false',
    'Shannon r with DADA2',
  ];
  printTable('The mouse study, on one thread', header, rows);
}

export function benchmarkTags(): void {
  requirePackages();
  const random = new Random(1);
  const generateBases = (length: number) => Array.from({ length }, () => 'ACGT'[random.nextInt(4)]).join('');
  const primers = ['GTGCCAGCAGCCGCGGTAA', 'GGACTACCAGGGTATCTAAT'];
  const unknownPrimers = [generateBases(21), generateBases(23)];
  const tags = [generateBases(8), generateBases(8)];
  const prefixes: Record<string, (mate: number) => string> = {
    plain: () => '',
    'tags and primers': (mate) => tags[mate] + primers[mate],
    'random tags, spacers and primers': (mate) => generateBases(12 + random.nextInt(8)) + primers[mate],
    'tags alone': (mate) => tags[mate],
    'spacers and unknown primers': (mate) => generateBases(random.nextInt(8)) + unknownPrimers[mate],
  };
  const reads = clearPath(getAmpliconPath('tagged-reads'));
  mkdirSync(reads);
  const mockFiles = listReadFiles().filter((path) => path.includes('Mock_'));
  Object.values(prefixes).forEach((createPrefix, variant) => {
    mockFiles.sort().forEach((path, mate) => {
      const text = gunzipSync(readFileSync(path)).toString();
      const tagged = text.replace(/(.*\n)(.*\n\+\n)(.*\n)/g, (_, header, bases, qualities) => {
        const prefix = createPrefix(mate);
        return header + prefix + bases + 'G'.repeat(prefix.length) + qualities;
      });
      writeFileSync(join(reads, `mock${variant}_R${mate + 1}.fastq`), tagged);
    });
  });
  const movedFractions = ['pcmer', 'cometa'].map((method) => {
    const out = clearPath(getAmpliconPath('tagged-out'));
    timeProcess([...METAMER, 'classify', reads, '--with', prepareClassifier(method), '--out', out]);
    const { stdout } = timeProcess([...METAMER, 'export', out, '--format', 'reads', '--rank', 'genus']);
    const lineages = stdout
      .split('\n')
      .slice(1, -1)
      .map((line) => line.split('\t')[1]);
    const readCount = lineages.length / Object.keys(prefixes).length;
    return Object.keys(prefixes).map((_, variant) => {
      const moved = lineages
        .slice(variant * readCount, (variant + 1) * readCount)
        .filter((lineage, read) => lineage !== lineages[read]);
      return formatPercent(moved.length / readCount, 2);
    });
  });
  const rows = Object.keys(prefixes).map((name, variant) => [
    name,
    ...movedFractions.map((column) => column[variant]),
  ]);
  printTable(
    'Reads of the mock whose lineage changes, down to genus',
    ['Added', 'PC-mer', 'CoMeta'],
    rows.slice(1),
  );
}

/**
 * CoMeta beside Kraken 2. The parts are `shotgun` and `16s`, and the default is both. `headline` is one round of the
 * shotgun build and plain FASTQ, and `classify` leaves out the builds after the first. `--kraken DIRECTORY` has the
 * peer's `kraken2` and `kraken2-build`; the default is those on PATH.
 */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { getCalledTaxon } from '../worker/classifier/calls.ts';
import { openIndex } from '../worker/methods/cometa/index/stored.ts';
import { formatBytes, formatCount, formatPercent } from '../worker/contract/common/format.ts';
import { PRIMER_PRESETS } from '../worker/contract/data/primers.ts';
import { referenceSchema } from '../worker/contract/data/reference.ts';
import { toMinPercent } from '../worker/contract/data/result.ts';
import { STARTER } from '../worker/contract/data/starter.ts';
import { getAncestorsAtRank, ROOT, type Taxonomy } from '../worker/contract/data/taxonomy.ts';
import { simulateReads } from '../worker/sequence/simulate.ts';
import { getRecordId } from '../worker/io/batch.ts';
import { resolvePackagePath } from '../worker/package.ts';
import { Random } from '../worker/runtime/random.ts';
import { readClassifier } from '../worker/classifier/stored-classifier.ts';
import { readCalls, readResult } from '../worker/classifier/stored-result.ts';
import { openReference } from '../worker/taxonomy/open-reference.ts';
import { loadSequences } from '../worker/taxonomy/reference.ts';
import {
  clearPath,
  METAMER,
  requirePackages,
  printTable,
  benchmarkInterleaved,
  SHARED,
  formatSpeedUp,
  timeProcess,
  formatTimeAndMemory,
  getWorkDirectory,
  type Timing,
} from './harness.ts';

const THREADS = ['--threads', '2'];
const PANEL_PACKAGES = [
  'ragout-examples',
  'kleborate-examples',
  'bowtie-examples',
  'abacas-examples',
  'art-nextgen-simulation-tools',
];
/** The genus of the panel's reads that its reference lacks. */
const ABSENT_GENUS = 'Streptococcus';
const HEADER = ['', 'Metamer', 'Kraken 2', 'Ratio'];

type TimingPair = Record<'metamer' | 'kraken', Timing>;

function formatTimingRow(title: string, { metamer, kraken }: TimingPair): string[] {
  return [title, formatTimeAndMemory(metamer), formatTimeAndMemory(kraken), formatSpeedUp(metamer, kraken)];
}

/** `directory` holds kraken/library.fasta and kraken/taxonomy. */
function benchmarkBuilds(directory: string, reference: string[], rounds: number): TimingPair {
  const database = ['kraken2-build', '--db', join(directory, 'kraken')];
  if (!existsSync(join(directory, 'kraken/library'))) {
    timeProcess([...database, '--add-to-library', join(directory, 'kraken/library.fasta'), '--no-masking']);
  }
  return benchmarkInterleaved(
    {
      metamer: () =>
        timeProcess([
          ...METAMER,
          'build',
          '--method',
          'cometa',
          ...reference,
          ...THREADS,
          '--out',
          clearPath(join(directory, 'cometa')),
        ]),
      kraken() {
        for (const name of ['hash.k2d', 'opts.k2d', 'taxo.k2d', 'seqid2taxid.map'])
          clearPath(join(directory, 'kraken', name));
        return timeProcess([...database, '--build', ...THREADS]);
      },
    },
    rounds,
  );
}

/** The command on the Node inside Electron, if that is here. Its zlib is the one that the app has. */
function getElectronCommand(): string[] | undefined {
  const directory =
    process.env.ELECTRON_OVERRIDE_DIST_PATH ?? resolve(import.meta.dirname, '../node_modules/electron/dist');
  const binary = join(directory, 'electron');
  return existsSync(binary) ? ['env', 'ELECTRON_RUN_AS_NODE=1', binary, METAMER[1]] : undefined;
}

/** A row for each of our commands, by its title. */
function benchmarkClassification(
  directory: string,
  file: string,
  rounds: number,
  commands: Record<string, string[] | undefined>,
): string[][] {
  const resolvePath = (name: string) => join(directory, name);
  const outputs = ['--output', resolvePath('kraken.out'), '--report', resolvePath('kraken.report')];
  const candidates: Record<string, () => Timing> = {
    kraken: () =>
      timeProcess(['kraken2', '--db', resolvePath('kraken'), ...THREADS, ...outputs, resolvePath(file)]),
  };
  for (const [title, command] of Object.entries(commands)) {
    const options = [resolvePath(file), '--with', resolvePath('cometa'), ...THREADS, '--out'];
    if (command)
      candidates[title] = () =>
        timeProcess([...command, 'classify', ...options, clearPath(resolvePath('results'))]);
  }
  const { kraken, ...others } = benchmarkInterleaved(candidates, rounds);
  return Object.entries(others).map(([title, metamer]) => formatTimingRow(title, { metamer, kraken }));
}

function formatSizeRow(directory: string): string[] {
  const metamer = readClassifier(join(directory, 'cometa')).info.bytes;
  const kraken = statSync(join(directory, 'kraken/hash.k2d')).size;
  return [
    'Index on disk',
    formatBytes(metamer),
    formatBytes(kraken),
    `${(metamer / kraken).toFixed(2)} of the size`,
  ];
}

function formatResultSizeRow(directory: string): string[] {
  const result = join(directory, 'results/reads');
  const resultBytes = readdirSync(result).reduce((sum, name) => sum + statSync(join(result, name)).size, 0);
  const [metamer, kraken] = [resultBytes, statSync(join(directory, 'kraken.out')).size].map((bytes) =>
    (bytes / readResult(result).info.reads).toFixed(1),
  );
  return ['Result, bytes per read', metamer, kraken, ''];
}

/** Each read's id, which starts with its genus, and the genus that it was given. */
type GenusCalls = Iterable<[id: string, genus: string | undefined]>;

function* readMetamerGenera(directory: string): GenusCalls {
  const { info, taxonomy } = readResult(directory);
  const genera = getAncestorsAtRank(taxonomy, 'genus');
  for (const block of readCalls(directory)) {
    for (let record = 0; record < block.taxa.length; record++) {
      const genus =
        genera[getCalledTaxon(taxonomy, block, record, toMinPercent(info.confidenceMetric.threshold))];
      yield [getRecordId(block, record), genus === ROOT ? undefined : taxonomy.names[genus]];
    }
  }
}

function* readKrakenGenera(directory: string): GenusCalls {
  const readLines = (file: string) => readFileSync(join(directory, file), 'utf8').trimEnd().split('\n');
  const genusByTaxid = new Map<string, string>();
  let genus = '';
  for (const row of readLines('kraken.report')) {
    const [, , , rank, taxid, name] = row.split('\t');
    if (rank === 'G') genus = name.trim();
    if (/^[GS]/.test(rank)) genusByTaxid.set(taxid, genus);
  }
  for (const row of readLines('kraken.out')) {
    const [, id, taxid] = row.split('\t', 3);
    yield [id, genusByTaxid.get(taxid)];
  }
}

function computeAccuracy(calls: GenusCalls): string[] {
  let [knownCount, absentCount, correctCount, classifiedCount, absentClassifiedCount] = [0, 0, 0, 0, 0];
  for (const [id, genus] of calls) {
    const truth = id.slice(0, id.indexOf('.'));
    if (truth === ABSENT_GENUS) absentCount++;
    else knownCount++;
    if (genus) classifiedCount++;
    if (genus === truth) correctCount++;
    if (genus && truth === ABSENT_GENUS) absentClassifiedCount++;
  }
  return [correctCount / knownCount, correctCount / classifiedCount, absentClassifiedCount / absentCount].map(
    (fraction) => formatPercent(fraction, 2),
  );
}

function compareWithKmc(directory: string): string[] {
  const { k, summary } = openIndex(readClassifier(join(directory, 'cometa')));
  const { stdout } = timeProcess([
    'kmc',
    `-k${k}`,
    '-ci1',
    '-fm',
    '-m2',
    '-t2',
    join(directory, 'reference.fasta'),
    join(directory, 'kmc'),
    directory,
  ]);
  const kmcCount = Number(/unique k-mers\s*:\s*(\d+)/.exec(stdout)![1]);
  if (kmcCount !== summary.totalKmers[ROOT])
    throw new Error(`KMC counts ${kmcCount} k-mers, and the index ${summary.totalKmers[ROOT]}.`);
  return [
    `Distinct ${k}-mers`,
    formatCount(summary.totalKmers[ROOT]),
    `KMC: ${formatCount(kmcCount)}`,
    'equal',
  ];
}

function benchmarkShotgun(part = 'shotgun'): void {
  const full = part !== 'headline';
  requirePackages(...PANEL_PACKAGES, ...(part === 'shotgun' ? ['kmc'] : []));
  const directory = getWorkDirectory('panel');
  if (!existsSync(join(directory, 'reads.fastq.gz')))
    execFileSync(join(SHARED, 'tools/make-panel'), [directory]);
  const rounds = full ? 3 : 1;
  const reference = [
    '--reference',
    join(directory, 'reference.fasta'),
    '--taxonomy',
    join(directory, 'taxonomy.tsv'),
  ];
  const skipsBuilds = part === 'classify' && existsSync(join(directory, 'cometa'));
  const rows = skipsBuilds ? [] : [formatTimingRow('Build', benchmarkBuilds(directory, reference, rounds))];
  rows.push(formatSizeRow(directory));
  rows.push(...benchmarkClassification(directory, 'reads.fastq', rounds, { 'Classify FASTQ': METAMER }));
  const onGzip = { 'Classify gzip': METAMER, 'Classify gzip, on Electron’s Node': getElectronCommand() };
  if (full) rows.push(...benchmarkClassification(directory, 'reads.fastq.gz', rounds, onGzip));
  if (part === 'shotgun') rows.push(compareWithKmc(directory));
  rows.push(formatResultSizeRow(directory));
  const [metamer, kraken] = [
    readMetamerGenera(join(directory, 'results/reads')),
    readKrakenGenera(directory),
  ].map(computeAccuracy);
  ['Genus sensitivity', 'Genus precision', `${ABSENT_GENUS} reads given a genus`].forEach((title, i) =>
    rows.push([title, metamer[i], kraken[i], '']),
  );
  printTable('CoMeta: shotgun reads, 2 threads (time, peak memory)', HEADER, rows);
}

function writeKrakenTaxonomy(directory: string, { parents, ranks, names, taxids }: Taxonomy): void {
  mkdirSync(directory, { recursive: true });
  const writeDump = (file: string, getFields: (taxon: number) => (string | number)[]) =>
    writeFileSync(
      join(directory, file),
      names.map((_, taxon) => `${[taxids[taxon], ...getFields(taxon)].join('\t|\t')}\t|\n`).join(''),
    );
  writeDump('nodes.dmp', (taxon) => [taxids[Math.max(ROOT, parents[taxon])], ranks[taxon], '-']);
  writeDump('names.dmp', (taxon) => [names[taxon], '', 'scientific name']);
}

/** A million V4 reads of 250 bases with 1% errors, from every gene of the starter reference, shuffled. */
async function createMarkerInputs(directory: string): Promise<void> {
  const params = referenceSchema.parse({ reference: [resolvePackagePath(STARTER.file)] });
  const reference = await openReference(params, { progress() {}, warn() {} });
  const genes = await loadSequences(reference);
  const decodeBases = (bases: Uint8Array) => Buffer.from(bases).toString();
  writeKrakenTaxonomy(join(directory, 'kraken/taxonomy'), reference.taxonomy);
  const library = genes.map(
    (gene, i) => `>${i}|kraken:taxid|${reference.taxonomy.taxids[reference.taxa[i]]}\n${decodeBases(gene)}\n`,
  );
  writeFileSync(join(directory, 'kraken/library.fasta'), library.join(''));
  const { primers } = PRIMER_PRESETS.find(({ region }) => region === 'V4')!;
  const { reads } = simulateReads(genes, { reads: 200, length: 250, errorRate: 0.01, primers, seed: 1 });
  const selectedReads = new Random(1).shuffle(reads).slice(0, 1e6);
  const records = selectedReads.map((read, i) =>
    Buffer.from(`@${i}\n${decodeBases(read)}\n+\n${'I'.repeat(read.length)}\n`),
  );
  writeFileSync(join(directory, 'reads.fastq'), Buffer.concat(records));
}

async function benchmarkMarkerGenes(): Promise<void> {
  requirePackages();
  const directory = getWorkDirectory('cometa-16s');
  if (!existsSync(join(directory, 'reads.fastq'))) await createMarkerInputs(directory);
  const builds = benchmarkBuilds(directory, ['--reference', resolvePackagePath(STARTER.file)], 1);
  const reads = benchmarkClassification(directory, 'reads.fastq', 3, { 'Classify FASTQ': METAMER });
  const count = formatCount(readResult(join(directory, 'results/reads')).info.reads);
  printTable(`CoMeta: ${count} 16S reads against the starter reference, 2 threads`, HEADER, [
    formatTimingRow('Build', builds),
    formatSizeRow(directory),
    ...reads,
  ]);
}

export default async function benchmarkCometa(args: string[]): Promise<void> {
  const {
    values,
    positionals: [part],
  } = parseArgs({ args, options: { kraken: { type: 'string' } }, allowPositionals: true });
  if (values.kraken) process.env.PATH = `${resolve(values.kraken)}${delimiter}${process.env.PATH}`;
  else requirePackages('kraken2');
  console.log(timeProcess(['kraken2', '--version']).stdout.split('\n')[0]);
  if (part !== '16s') benchmarkShotgun(part);
  if (part === '16s' || !part) await benchmarkMarkerGenes();
}

/**
 * Peak memory of jobs under `--memory`. Fails if a job exceeds its cap, or is refused although it should fit. The
 * options are case names; the default is all.
 */
import { appendFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { formatBytes } from '../worker/contract/common/format.ts';
import { STARTER } from '../worker/contract/data/starter.ts';
import { parseSize } from '../worker/contract/jobs/job.ts';
import { resolvePackagePath } from '../worker/package.ts';
import { Random } from '../worker/runtime/random.ts';
import { addErrors } from '../worker/sequence/simulate.ts';
import { generateBases, writeGenomes } from './generated/genomes.ts';
import { clearPath, getWorkDirectory, METAMER, printTable, requirePackages, timeProcess } from './harness.ts';

const formatRecord = (index: number, bases: Uint8Array) =>
  `>s${index} d__Bacteria;p__P${Math.floor(index / 5000)};f__F${Math.floor(index / 50)};g__G${Math.floor(index / 5)};s__G${Math.floor(index / 5)} s${index}\n${Buffer.from(bases)}\n`;

const runCommand = (command: string, cwd: string, allowRefusal = false) =>
  timeProcess([...METAMER, ...command.split(' ')], { cwd, allowRefusal });

function writeRecords(path: string, count: number, format: (index: number) => string): void {
  for (let first = 0; first < count; first += 10_000)
    appendFileSync(
      path,
      Array.from({ length: Math.min(10_000, count - first) }, (_, i) => format(first + i)).join(''),
    );
}

function generateInputs(directory: string): void {
  const random = new Random(1);
  const getPath = (name: string) => clearPath(join(directory, name));
  const genes = Array.from({ length: 20_000 }, () => generateBases(random, 2000));
  const drawRead = (index: number) =>
    `>r${index}\n${Buffer.from(genes[random.nextInt(17_000)].subarray(100, 250))}\n`;
  writeRecords(getPath('unrelated.fasta'), genes.length, (index) => formatRecord(index, genes[index]));
  const genera = Array.from({ length: 400 }, () => addErrors(genes[0].slice(0, 1500), 0.1, random));
  writeRecords(getPath('species.fasta'), 2000, (index) =>
    formatRecord(index, addErrors(genera[Math.floor(index / 5)].slice(), 0.02, random)),
  );
  writeRecords(getPath('million.fasta'), 1e6, (index) => formatRecord(index, generateBases(random, 40)));
  writeRecords(getPath('wrong.tsv'), 2.9e6, (index) => `x${index}\t${index % 7}\tgroup${index % 100}\n`);
  writeRecords(getPath('reads.fasta'), 500_000, drawRead);
  mkdirSync(getPath('samples'));
  for (let sample = 0; sample < 200; sample++)
    writeRecords(getPath(`samples/sample${sample}x.fasta`), 2000, drawRead);
  writeFileSync(getPath('long.fasta'), `>chromosome\n${Buffer.from(generateBases(random, 1e8))}\n`);
  runCommand(
    `build --method cometa --no-calibrate --reference unrelated.fasta --out ${getPath('classifier')}`,
    directory,
  );
  runCommand(`classify samples --with classifier --out ${getPath('study')}`, directory);
}

/** Writes genomes, gzipped paired samples of them and an amplicon sample, and builds their classifiers. */
function generateSamples(directory: string): void {
  const random = new Random(2);
  const getPath = (name: string) => clearPath(join(directory, name));
  const formatFastq = (bases: Uint8Array, index: number) =>
    `@r${index}\n${Buffer.from(bases)}\n+\n${'F'.repeat(bases.length)}\n`;
  const reads = writeGenomes(getPath('genomes.fasta'), { bases: 56e6, reads: 20_000, seed: 1 });
  writeGenomes(getPath('host.fasta'), { bases: 8e6, reads: 1, seed: 1 });
  mkdirSync(getPath('pairs'));
  const mates = gzipSync(reads.map(formatFastq).join(''), { level: 1 });
  for (let sample = 0; sample < 12; sample++)
    for (const mate of [1, 2]) writeFileSync(getPath(`pairs/sample${sample}_R${mate}.fastq.gz`), mates);
  const ancestor = generateBases(random, 1500);
  const genes = Array.from({ length: 400 }, () => addErrors(ancestor.slice(), 0.05, random));
  writeRecords(getPath('genes.fasta'), genes.length, (index) => formatRecord(index, genes[index]));
  writeRecords(getPath('amplicons.fastq'), 200_000, (index) =>
    formatFastq(addErrors(genes[index % 60].slice(500, 750), 0.004, random), index),
  );
  for (const name of ['genomes', 'host', 'genes'])
    runCommand(`build --no-calibrate --reference ${name}.fasta --out ${getPath(name)}`, directory);
}

const starter = resolvePackagePath(STARTER.file);
const CASES: Record<string, [title: string, cap: string, command: string]> = {
  starter: ['Build PC-mer on the starter', '300M', `build --reference ${starter}`],
  'starter-cometa': ['Build CoMeta on the starter', '300M', `build --method cometa --reference ${starter}`],
  species: [
    'Build PC-mer on 2,000 one-sequence species',
    '300M',
    'build --method pcmer --reference species.fasta',
  ],
  genes: [
    'Build CoMeta on 20,000 sequences of 2 kbp',
    '300M',
    'build --method cometa --reference unrelated.fasta',
  ],
  'genes-500': ['The same', '500M', 'build --method cometa --reference unrelated.fasta'],
  taxa: ['Build CoMeta on a million taxa', '500M', 'build --method cometa --reference million.fasta'],
  long: ['Classify a 100 Mbp record against 8 Mbp', '300M', 'classify long.fasta --with host'],
  'long-300': ['The same against 40 Mbp', '300M', 'classify long.fasta --with classifier'],
  'long-400': ['The same', '400M', 'classify long.fasta --with classifier'],
  threads: [
    'Classify 17,000 species, 16 threads',
    '300M',
    'classify reads.fasta --with classifier --threads 16',
  ],
  pairs: [
    'Classify 12 gzipped paired samples, 16 threads',
    '250M',
    'classify pairs --with genomes --threads 16',
  ],
  'pairs-1000': ['The same', '1G', 'classify pairs --with genomes --threads 16'],
  host: [
    'The same with host removal',
    '300M',
    'classify pairs --with genomes --host-classifier host --threads 16',
  ],
  amplicons: [
    'PC-mer on 200,000 amplicons, 16 threads',
    '250M',
    'classify amplicons.fastq --with genes --threads 16',
  ],
  denoise: ['Denoise them', '250M', 'denoise amplicons.fastq --threads 16'],
  validate: [
    'Validate on 400 genes, 16 threads',
    '300M',
    'validate --reference genes.fasta --model lr,neighbours -k 6 --read-count 3000 --folds 3 --threads 16',
  ],
  compare: ['Compare 2,000 genes, 16 threads', '300M', 'compare species.fasta --no-tables --threads 16'],
  xlsx: ['Export 200 samples x 17,000 species as xlsx', '300M', 'export study --format xlsx --rank species'],
  table: ['The same as a table', '250M', 'export study --format table --rank species'],
  biom: ['The same as BIOM', '250M', 'export study --format biom'],
  report: ['The same as a report', '300M', 'export study --format report'],
  metadata: [
    'A wrong `--metadata` file of 2.9 million rows',
    '300M',
    'export study --format table --metadata wrong.tsv',
  ],
};
const REFUSED_CASES = ['taxa', 'long-300', 'metadata'];

export default function benchmarkMemory(names: string[]): void {
  requirePackages();
  const cwd = getWorkDirectory('memory');
  if (!existsSync(join(cwd, 'study'))) generateInputs(cwd);
  if (!existsSync(join(cwd, 'genes'))) generateSamples(cwd);
  const rows = (names.length ? names : Object.keys(CASES)).map((name) => {
    const [title, cap, command] = CASES[name];
    const options = `--memory ${cap} --out ${clearPath(join(cwd, `output-${name}`))}`;
    const { peakBytes, cpuSeconds, refusal } = runCommand(`${command} ${options}`, cwd, true);
    const isExpected = REFUSED_CASES.includes(name) ? refusal?.includes('--memory') : !refusal;
    if (peakBytes > parseSize(cap) || !isExpected) process.exitCode = 1;
    const outcome = refusal && isExpected ? 'Refused' : (refusal ?? 'Finished');
    return [title, cap, formatBytes(peakBytes), cpuSeconds.toFixed(1), outcome];
  });
  printTable('Peak memory', ['Job', 'Cap', 'Peak', 'CPU seconds', 'Outcome'], rows);
}

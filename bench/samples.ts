/** Times sample discovery on 10,000 files, and reading BAM and zip beside the conversions that they replace. */
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { Random } from '../worker/runtime/random.ts';
import {
  benchmarkInterleaved,
  formatSpeedUp,
  formatTimeAndMemory,
  getWorkDirectory,
  METAMER,
  printTable,
  requirePackages,
  timeProcess,
} from './harness.ts';

const FILE_COUNT = 10_000;
const BARCODE_COUNT = 100;
const random = new Random(1);
const POOL_LENGTH = 4_000_000;
const bases = Array.from({ length: POOL_LENGTH }, () => 'ACGT'[random.nextInt(4)]).join('');
const qualities = Array.from({ length: POOL_LENGTH }, () =>
  String.fromCharCode(45 + random.nextInt(25)),
).join('');

function createFastq(readCount: number, readLength: number, formatHeader: (read: number) => string): string {
  return Array.from({ length: readCount }, (_, read) => {
    const start = random.nextInt(POOL_LENGTH - readLength);
    const end = start + readLength;
    return `@${formatHeader(read)}\n${bases.slice(start, end)}\n+\n${qualities.slice(start, end)}\n`;
  }).join('');
}

const formatUuid = (file: number, read: number) =>
  `${String(file).padStart(8, '0')}-aaaa-bbbb-cccc-${String(read).padStart(12, '0')}`;

/** Each file is larger than the part that discovery reads. */
const LAYOUTS: Record<string, { sampleCount: number; createFile(file: number): [string, string] }> = {
  Illumina: {
    sampleCount: FILE_COUNT / 4,
    createFile(file) {
      const [sample, lane, mate] = [(file >> 2) + 1, ((file >> 1) & 1) + 1, (file & 1) + 1];
      const formatHeader = (read: number) => `M1:7:FC1:${lane}:1101:${sample}:${read} ${mate}:N:0:${sample}`;
      return [`s${sample}_S${sample}_L00${lane}_R${mate}_001.fastq.gz`, createFastq(30, 150, formatHeader)];
    },
  },
  MinKNOW: {
    sampleCount: BARCODE_COUNT,
    createFile(file) {
      const barcode = `barcode${String((file % BARCODE_COUNT) + 1).padStart(2, '0')}`;
      const name = `FAX001_pass_${barcode}_1a2b3c4d_5e6f7a8b_${Math.floor(file / BARCODE_COUNT)}.fastq.gz`;
      return [
        `fastq_pass/${barcode}/${name}`,
        createFastq(4, 1500, (read) => `${formatUuid(file, read)} barcode=${barcode}`),
      ];
    },
  },
};

function benchmarkDiscovery(): void {
  const rows = Object.entries(LAYOUTS).map(([name, { sampleCount, createFile }]) => {
    const directory = getWorkDirectory(`samples/${name}`);
    if (!existsSync(join(directory, createFile(FILE_COUNT - 1)[0]))) {
      for (let file = 0; file < FILE_COUNT; file++) {
        const [path, text] = createFile(file);
        mkdirSync(dirname(join(directory, path)), { recursive: true });
        writeFileSync(join(directory, path), gzipSync(text, { level: 1 }));
      }
    }
    const command = [...METAMER, 'classify', directory, '--with', 'unused', '--out', 'unused', '--list'];
    const { metamer } = benchmarkInterleaved({ metamer: () => timeProcess(command) });
    const foundCount = JSON.parse(metamer.stdout).length;
    if (foundCount !== sampleCount)
      throw new Error(`${name}: found ${foundCount} samples, expected ${sampleCount}`);
    return [name, foundCount, formatTimeAndMemory(metamer)];
  });
  printTable('Discovery of 10,000 gzip files', ['Layout', 'Samples', 'classify --list'], rows);
}

function benchmarkContainers(): void {
  requirePackages('samtools', 'unzip');
  const [fastq, bam, zip, converted] = ['a.fastq', 'a.bam', 'a.zip', 'b.fastq'].map((name) =>
    join(getWorkDirectory('samples'), name),
  );
  if (!existsSync(bam)) {
    const content = Buffer.from(createFastq(50_000, 1500, (read) => formatUuid(0, read)));
    writeFileSync(fastq, content);
    writeFileSync(zip, zipSync({ 'a.fastq': content }, { level: 1 }));
    execFileSync('samtools', ['import', '-0', fastq, '-o', bam]);
  }
  const conversions: [string, string, string[]][] = [
    ['BAM', bam, ['samtools', 'fastq']],
    ['Zip', zip, ['unzip', '-p']],
  ];
  const rows = conversions.map(([format, file, command]) => {
    const { metamer, peer } = benchmarkInterleaved({
      metamer: () => timeProcess([...METAMER, 'inspect', file]),
      peer: () => timeProcess(['sh', '-c', `"$@" > "$0"`, converted, ...command, file]),
    });
    return [
      format,
      formatTimeAndMemory(metamer),
      `${command.join(' ')}: ${formatTimeAndMemory(peer)}`,
      formatSpeedUp(metamer, peer),
    ];
  });
  printTable('50,000 reads of 1,500 bases', ['Format', 'inspect', 'Conversion alone', 'Speed-up'], rows);
}

export default function benchmarkSamples(): void {
  benchmarkDiscovery();
  benchmarkContainers();
}

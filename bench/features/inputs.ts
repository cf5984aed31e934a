/** Generated inputs for every feature. Each size is generated once and cached in the work directory. */
import { appendFileSync, existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { PRIMER_PRESETS } from '../../worker/contract/data/primers.ts';
import { reverseComplement } from '../../worker/sequence/bases.ts';
import { PrimerPair } from '../../worker/sequence/primers.ts';
import { addErrors } from '../../worker/sequence/simulate.ts';
import { Random } from '../../worker/runtime/random.ts';
import { generateGenera, formatSintaxRecord } from '../generated/genes.ts';
import { writeGenomes } from '../generated/genomes.ts';
import { clearPath, getWorkDirectory } from '../harness.ts';
import { writeVariantStudy } from '../statistics/large-run.ts';
import { writeKrakenReports } from '../study/large-study.ts';

/** `large` is ten times the usual: the starter reference, the MiSeq SOP, the genome panel and the paper's genes. */
export const SIZES = {
  small: {
    genera: 50,
    studiedGenera: 10,
    amplicons: { samples: 6, pairs: 1000 },
    tinySamples: { samples: 30, pairs: 200 },
    megabases: 16,
    reads: 5e4,
    reportCount: 6,
    countTable: { sampleCount: 20, taxonCount: 500 },
  },
  large: {
    genera: 5000,
    studiedGenera: 1000,
    amplicons: { samples: 140, pairs: 5300 },
    tinySamples: { samples: 1000, pairs: 200 },
    megabases: 560,
    reads: 2e7,
    reportCount: 200,
    countTable: { sampleCount: 500, taxonCount: 10_000 },
  },
};
export type Size = keyof typeof SIZES;

/** Returns the number among a benchmark's `options`. The default is 1. */
export const findSeed = (options: string[]) => Number(options.find((option) => /^\d+$/.test(option)) ?? 1);

const GENES_PER_GENUS = 10;
const COMMUNITY_SIZE = 500;
const MATE_LENGTH = 250;
/** Per-base error rates of mates 1 and 2. As in a MiSeq run, mate 2 has more errors. */
const ERROR_RATES = [0.001, 0.004];
/** Shotgun reads beyond this count are repeats. */
const MAX_DISTINCT_READS = 1e6;

function createGzippedFastq(reads: Uint8Array[]): Buffer {
  const formatRecord = (read: Uint8Array, id: number) =>
    `@r${id}\n${Buffer.from(read)}\n+\n${'I'.repeat(read.length)}\n`;
  return gzipSync(reads.map(formatRecord).join(''), { level: 1 });
}

function writeAmplicons(
  directory: string,
  genes: Uint8Array[],
  { samples, pairs }: { samples: number; pairs: number },
  random: Random,
): void {
  const primers = new PrimerPair(PRIMER_PRESETS[0].primers);
  const regions = random
    .shuffle(genes)
    .slice(0, COMMUNITY_SIZE)
    .flatMap((gene) => primers.findRegion(gene) ?? []);
  mkdirSync(directory);
  for (let sample = 0; sample < samples; sample++) {
    const drawFragment = () =>
      regions[(5 * sample + Math.floor(COMMUNITY_SIZE * random.nextFloat() ** 4)) % regions.length];
    const fragments = Array.from({ length: pairs }, drawFragment);
    [fragments, fragments.map(reverseComplement)].forEach((strands, mate) => {
      const simulateMate = (strand: Uint8Array) =>
        addErrors(new Uint8Array(strand.subarray(0, MATE_LENGTH)), ERROR_RATES[mate], random);
      writeFileSync(
        join(directory, `S${sample}_R${mate + 1}.fastq.gz`),
        createGzippedFastq(strands.map(simulateMate)),
      );
    });
  }
}

const getInputPaths = (directory: string) => ({
  genes: join(directory, 'genes.fasta'),
  amplicons: join(directory, 'amplicons'),
  metadata: join(directory, 'metadata.tsv'),
  studied: join(directory, 'studied.fasta'),
  genomes: join(directory, 'genomes.fasta'),
  shotgun: join(directory, 'shotgun.fastq.gz'),
  host: join(directory, 'host.fasta'),
  tinySamples: join(directory, 'tiny-samples'),
  reports: join(directory, 'reports'),
  asvs: join(directory, 'asvs.fasta'),
  counts: join(directory, 'counts.tsv'),
  countsMetadata: join(directory, 'counts-metadata.tsv'),
});
export type Inputs = ReturnType<typeof getInputPaths>;

async function generateInputs(inputs: Inputs, size: Size, seed: number): Promise<void> {
  const { genera, studiedGenera, amplicons, tinySamples, megabases, reads, reportCount, countTable } =
    SIZES[size];
  const all = [...generateGenera(genera, GENES_PER_GENUS, seed)];
  const records = all.flatMap(({ names, genes }, genus) =>
    genes.map((gene, member) => formatSintaxRecord(genus * GENES_PER_GENUS + member, names, gene.toString())),
  );
  writeFileSync(inputs.genes, records.join(''));
  writeFileSync(inputs.studied, records.slice(0, studiedGenera * GENES_PER_GENUS).join(''));
  const genes = all.flatMap((genus) => genus.genes);
  writeAmplicons(inputs.amplicons, genes, amplicons, new Random(seed));
  writeAmplicons(inputs.tinySamples, genes, tinySamples, new Random(seed));
  const groupRows = Array.from(
    { length: amplicons.samples },
    (_, sample) => `S${sample}\t${'AB'[sample % 2]}\n`,
  );
  writeFileSync(inputs.metadata, `sample\tgroup\n${groupRows.join('')}`);
  const distinct = Math.min(reads, MAX_DISTINCT_READS);
  const fastq = createGzippedFastq(
    writeGenomes(inputs.genomes, { bases: 1e6 * megabases, reads: distinct, seed }),
  );
  for (let written = 0; written < reads; written += distinct) appendFileSync(inputs.shotgun, fastq);
  // The same seed gives the same first species, so that the host has reads in the sample.
  writeGenomes(inputs.host, { bases: Math.max(8e6, 1e5 * megabases), reads: 0, seed });
  mkdirSync(inputs.reports);
  writeKrakenReports(inputs.reports, reportCount, new Random(seed));
  const variantFiles = { fasta: inputs.asvs, table: inputs.counts, metadata: inputs.countsMetadata };
  await writeVariantStudy(variantFiles, new Random(seed), countTable);
}

export async function prepareInputs(size: Size, seed: number): Promise<Inputs> {
  const directory = join(getWorkDirectory('features'), `${size}-${seed}`);
  if (!existsSync(directory)) {
    const temporaryDirectory = clearPath(`${directory}.partial`);
    mkdirSync(temporaryDirectory);
    await generateInputs(getInputPaths(temporaryDirectory), size, seed);
    renameSync(temporaryDirectory, directory);
  }
  return getInputPaths(directory);
}

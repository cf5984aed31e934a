/** Samples that are hard for species verdicts, made from real genomes. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { readResult } from '../../worker/classifier/stored-result.ts';
import { formatPercent } from '../../worker/contract/common/format.ts';
import { Reason } from '../../worker/contract/data/reason.ts';
import { Random } from '../../worker/runtime/random.ts';
import { reverseComplement } from '../../worker/sequence/bases.ts';
import { addErrors } from '../../worker/sequence/simulate.ts';
import { clearPath, METAMER, printTable, requirePackages, SHARED, timeProcess } from '../harness.ts';

const HUMAN = '/usr/share/doc/smalt/test/data/hs37chrXtrunc.fa.gz';
const [MATE_LENGTH, FRAGMENT_LENGTH, ERROR_RATE, QUALITY] = [150, 350, 0.003, ':'];

/** The pair count of each genome. */
const CASES: Record<string, Record<string, number>> = {
  'with-shigella': { Ecoli_UMN026: 50_000, Sflexneri_301: 2000, Paeruginosa: 48_000 },
  'without-shigella': { Ecoli_UMN026: 50_000, Paeruginosa: 50_000 },
  'with-shigella-536': { Ecoli_536: 50_000, Sflexneri_301: 2000, Paeruginosa: 48_000 },
  'without-shigella-536': { Ecoli_536: 50_000, Paeruginosa: 50_000 },
  'human-with-aureus': { human: 200_000, Saureus_RF122: 50 },
  human: { human: 200_000 },
};

function readGenome(id: string): Buffer {
  const path = id === 'human' ? HUMAN : join(SHARED, `data/genomes/${id}.fasta.gz`);
  return Buffer.from(
    gunzipSync(readFileSync(path))
      .toString()
      .replace(/>.*/g, '')
      .toUpperCase()
      .replace(/[^ACGT]/g, ''),
  );
}

function writeSample(path: string, pairCounts: Record<string, number>, random: Random): string[] {
  const mates: string[][] = [[], []];
  for (const [id, count] of Object.entries(pairCounts)) {
    const genome = readGenome(id);
    for (let pair = 0; pair < count; pair++) {
      const start = random.nextInt(genome.length - FRAGMENT_LENGTH);
      const fragment = genome.subarray(start, start + FRAGMENT_LENGTH);
      [fragment, reverseComplement(fragment)].forEach((strand, mate) => {
        const bases = Buffer.from(addErrors(strand.subarray(0, MATE_LENGTH), ERROR_RATE, random));
        mates[mate].push(`@${id}:${pair}\n${bases}\n+\n${QUALITY.repeat(bases.length)}\n`);
      });
    }
  }
  return mates.map((records, mate) => {
    const file = `${path}_R${mate + 1}.fastq`;
    writeFileSync(file, records.join(''));
    return file;
  });
}

function describeResult(directory: string): string[] {
  const { profile, taxonomy, info } = readResult(directory);
  const listSpecies = (status: string) =>
    profile!.species
      .filter((verdict) => verdict.status === status)
      .map(({ taxon, relativeAbundance }) => `${taxonomy.names[taxon]} ${formatPercent(relativeAbundance)}`)
      .join(', ');
  return [
    listSpecies('present'),
    listSpecies('related'),
    formatPercent(info.unclassifiedByReason[Reason.host] / info.reads, 2),
  ];
}

/** `directory` has the output of make-community. */
export function benchmarkCases(directory: string, seed: number): void {
  requirePackages('smalt-examples');
  const getPath = (name: string) => join(directory, name);
  const runMetamer = (output: string, ...args: string[]) =>
    timeProcess([...METAMER, ...args, '--out', clearPath(getPath(output))]);
  runMetamer(
    'classifier',
    'build',
    '--reference',
    getPath('reference.fasta'),
    '--taxonomy',
    getPath('taxonomy.tsv'),
  );
  runMetamer('host', 'build', '--reference', HUMAN, '--label-by', 'file');
  const random = new Random(seed);
  const rows = Object.entries(CASES).flatMap(([name, pairCounts]) => {
    const files = writeSample(getPath(name), pairCounts, random);
    return (name === 'human-with-aureus' ? [[], ['--host-classifier', getPath('host')]] : [[]]).map(
      (options) => {
        runMetamer('case', 'classify', ...files, '--with', getPath('classifier'), ...options);
        return [[name, options[0]].join(' '), ...describeResult(getPath(`case/${name}`))];
      },
    );
  });
  printTable('Hard samples', ['Sample', 'Present (percent of cells)', 'Related to', 'Host reads'], rows);
}

/**
 * Species verdicts on shotgun samples. The parts are `communities` (beside Kraken 2), `cases` and `time`; the
 * default is all three. Further arguments are seeds. `--kraken DIRECTORY` has the peer's `kraken2` and
 * `kraken2-build`; the default is those on PATH.
 */
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { formatPercent } from '../worker/contract/common/format.ts';
import { sum } from '../worker/contract/common/numbers.ts';
import {
  benchmarkInterleaved,
  clearPath,
  getWorkDirectory,
  METAMER,
  printTable,
  requirePackages,
  SHARED,
  timeProcess,
} from './harness.ts';
import { benchmarkCases } from './species/cases.ts';

const KRAKEN_COMMAND = [process.execPath, join(import.meta.dirname, 'species/kraken-command.ts')];

function createCommunity(seed: number): string {
  requirePackages('python3-numpy');
  const directory = getWorkDirectory(`community-${seed}`);
  if (!existsSync(join(directory, 'plasmid')))
    execFileSync(join(SHARED, 'tools/make-community'), [directory, String(seed)]);
  return directory;
}

function benchmarkCommunities(seeds: number[], krakenDirectory?: string): void {
  if (krakenDirectory) process.env.PATH = `${resolve(krakenDirectory)}${delimiter}${process.env.PATH}`;
  else requirePackages('kraken2');
  console.log(timeProcess(['kraken2', '--version']).stdout.split('\n')[0]);
  const directories = seeds.map(createCommunity);
  const [metamer, kraken] = [METAMER, KRAKEN_COMMAND].map((command) =>
    directories.map((directory): Record<string, number> =>
      JSON.parse(timeProcess([join(SHARED, 'tools/score-community'), directory, ...command]).stdout),
    ),
  );
  const formatMean = (scores: Record<string, number>[], name: string) =>
    (sum(scores.map((score) => score[name])) / scores.length).toFixed(1);
  printTable(
    `Species in shotgun samples, mean of seeds ${seeds.join(', ')}`,
    ['', 'Metamer', 'By seed', 'Kraken 2'],
    Object.keys(metamer[0]).map((name) => [
      name,
      formatMean(metamer, name),
      metamer.map((score) => score[name]).join(', '),
      formatMean(kraken, name),
    ]),
  );
}

/** Times the same run with and without verdicts, on the genome panel if the cometa benchmark has made it. */
function benchmarkTime(community: string): void {
  const panel = getWorkDirectory('panel');
  const inputs = [
    [community, 'communities'],
    ...(existsSync(join(panel, 'reads.fastq')) ? [[panel, 'reads.fastq']] : []),
  ];
  const output = getWorkDirectory('species-time');
  const rows = inputs.map(([directory, reads]) => {
    const classifier = clearPath(join(output, 'classifier'));
    const reference = [
      '--reference',
      join(directory, 'reference.fasta'),
      '--taxonomy',
      join(directory, 'taxonomy.tsv'),
    ];
    timeProcess([...METAMER, 'build', ...reference, '--out', classifier]);
    const timeRun = (...options: string[]) =>
      timeProcess([
        ...METAMER,
        'classify',
        join(directory, reads),
        '--with',
        classifier,
        '--threads',
        '2',
        '--out',
        clearPath(join(output, 'run')),
        ...options,
      ]);
    const { on, off } = benchmarkInterleaved({ on: () => timeRun(), off: () => timeRun('--no-verdicts') }, 5);
    return [
      reads,
      `${on.seconds.toFixed(2)} s`,
      `${off.seconds.toFixed(2)} s`,
      formatPercent(on.seconds / off.seconds - 1, 0),
    ];
  });
  printTable('Time of species verdicts, 2 threads', ['Reads', 'Default', '--no-verdicts', 'Added'], rows);
}

export default function benchmarkSpecies(args: string[]): void {
  const {
    values,
    positionals: [part, ...seedTexts],
  } = parseArgs({ args, options: { kraken: { type: 'string' } }, allowPositionals: true });
  const seeds = seedTexts.length ? seedTexts.map(Number) : [1, 2, 3];
  const isRequested = (name: string) => !part || part === name;
  if (isRequested('communities')) benchmarkCommunities(seeds, values.kraken);
  if (isRequested('cases')) benchmarkCases(createCommunity(seeds[0]), seeds[0]);
  if (isRequested('time')) benchmarkTime(createCommunity(seeds[0]));
}

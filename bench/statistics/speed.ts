/** Each analysis of 500 samples and 10,000 ASVs beside vegan's or phyloseq's, with the table in memory on both sides. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DISTANCE_TITLES, type DistanceName } from '../../worker/contract/data/statistics.ts';
import { studySettings } from '../../worker/contract/data/study.ts';
import { computePrincipalCoordinates } from '../../worker/statistics/ordination.ts';
import { runDispersionTest, runPermanova, squareDistances } from '../../worker/statistics/permanova.ts';
import { createDesign } from '../../worker/study/design.ts';
import { computeDifferentialAbundance } from '../../worker/study/differential.ts';
import { computeStudyDiversity } from '../../worker/study/diversity.ts';
import { buildFeatureTable, getVariantTree } from '../../worker/study/feature-table.ts';
import { readMetadata } from '../../worker/study/metadata.ts';
import { computeSampleDistances } from '../../worker/study/sample-distances.ts';
import { openStudy } from '../../worker/study/study.ts';
import {
  clearPath,
  formatTimeAndMemory,
  getWorkDirectory,
  printTable,
  requirePackages,
  timeProcess,
} from '../harness.ts';
import { timeCli } from '../study/classifier.ts';
import { createVariantRun } from './large-run.ts';

const PEER_SCRIPT = join(import.meta.dirname, '../peers/statistics.R');
const ANALYSES_WITHOUT_PEER = ['tree', 'differential'];

async function prepareAnalyses(run: string, metadataPath: string): Promise<Record<string, () => unknown>> {
  const study = openStudy([run]);
  const metadata = await readMetadata(
    metadataPath,
    study.samples.map(({ name }) => name),
  );
  const settings = studySettings.parse({ rank: 'asv', groupBy: 'group', covariates: ['age'] });
  const table = buildFeatureTable(study, settings, metadata);
  const design = createDesign(table.variables, table.comparedColumns).design!;
  const { matrix } = computeSampleDistances(table, settings);
  const distances = (Object.keys(DISTANCE_TITLES) as DistanceName[]).map((distance) => [
    distance,
    () => computeSampleDistances(table, { ...settings, distance }),
  ]);
  return {
    // The tree is cached, so UniFrac is timed without it, as phyloseq's is.
    tree: () => getVariantTree(table.sequences!),
    alpha: () => computeStudyDiversity({ ...table, sequences: undefined }, settings),
    ...Object.fromEntries(distances),
    pcoa: () => computePrincipalCoordinates(matrix.size, (i, j) => matrix.values[i * matrix.size + j]),
    permanova: () => runPermanova(squareDistances(matrix), design, settings),
    dispersion: () =>
      runDispersionTest(
        squareDistances(matrix),
        design.groups!.map(({ members }) => members),
        design,
        settings,
      ),
    differential: () => computeDifferentialAbundance(table),
  };
}

function timeCommands(run: string, metadata: string): void {
  const out = join(getWorkDirectory('statistics'), 'output');
  const commands = [
    'diversity',
    'group-tests --distance weighted-unifrac',
    'differential --rank asv',
    'report',
  ];
  const rows = commands.map((options) => {
    const design = ['--metadata', metadata, '--group-by', 'group', '--covariates', 'age'];
    const timing = timeCli(
      'export',
      run,
      ...design,
      '--format',
      ...options.split(' '),
      '--out',
      clearPath(out),
    );
    return [`\`--format ${options}\``, formatTimeAndMemory(timing)];
  });
  printTable(
    'Whole commands, with reading the run and building the tree',
    ['Command', 'Time, peak memory'],
    rows,
  );
}

/** `requested` names analyses, or `commands`. PCoA and the tests also need `bray-curtis`. */
export async function timeAnalyses(requested: string[]): Promise<void> {
  requirePackages('r-bioc-phyloseq', 'r-cran-vegan');
  const isRequested = (name: string) => requested.length === 0 || requested.includes(name);
  const { run, metadata } = await createVariantRun();
  if (isRequested('commands')) timeCommands(run, metadata);
  if (requested.join() === 'commands') return;
  const exported = join(getWorkDirectory('statistics'), 'large-phyloseq');
  if (!existsSync(exported))
    timeCli('export', run, '--metadata', metadata, '--format', 'phyloseq', '--out', exported);
  const timings = Object.entries(await prepareAnalyses(run, metadata))
    .filter(([name]) => isRequested(name))
    .map(([name, runAnalysis]) => {
      const started = performance.now();
      runAnalysis();
      return { name, seconds: (performance.now() - started) / 1000 };
    });
  const peerNames = timings.map(({ name }) => name).filter((name) => !ANALYSES_WITHOUT_PEER.includes(name));
  const { stdout } = timeProcess(['Rscript', PEER_SCRIPT, ...peerNames], { cwd: exported });
  const rows = timings.map(({ name, seconds }) => {
    const [, peerText, finished] = new RegExp(`^${name} (\\S+) (\\w+)`, 'm').exec(stdout) ?? [];
    const [peerSeconds, prefix] = [Number(peerText), finished === 'TRUE' ? '' : 'over '];
    const peerCells = peerSeconds
      ? [`${prefix}${peerSeconds.toFixed(2)} s`, `${prefix}${(peerSeconds / seconds).toFixed(1)}x`]
      : ['', ''];
    return [name, `${seconds.toFixed(2)} s`, ...peerCells];
  });
  printTable('500 samples, 10,000 ASVs', ['Analysis', 'Metamer', 'R', 'Speed-up'], rows);
}

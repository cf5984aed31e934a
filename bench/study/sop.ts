/** Whether the early and late samples of the MiSeq SOP separate, and whether other tools agree and read our files. */
import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { METHOD_TITLES, METHODS } from '../../worker/contract/jobs/build.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { studySettings } from '../../worker/contract/data/study.ts';
import { findResults } from '../../worker/classifier/stored-result.ts';
import { computeStudyDiversity } from '../../worker/study/diversity.ts';
import { readMetadata } from '../../worker/study/metadata.ts';
import { computeOrdination } from '../../worker/study/ordination.ts';
import { openStudy } from '../../worker/study/study.ts';
import { buildFeatureTable } from '../../worker/study/feature-table.ts';
import { clearPath, requirePackages, printTable, SHARED, timeProcess, getWorkDirectory } from '../harness.ts';
import { timeCli, buildStarterClassifier } from './classifier.ts';

const DATA = join(SHARED, 'data/miseq-sop');
const DESIGN = join(DATA, 'mouse.time.design');
const computeMean = (values: number[]) => sum(values) / values.length;

async function computeStatistics(run: string, rank: string) {
  const study = openStudy(findResults(run));
  const metadata = await readMetadata(
    DESIGN,
    study.samples.map(({ name }) => name),
  );
  const settings = studySettings.parse({ rank, groupBy: 'time', depth: 0, keepOrganelles: true });
  const table = buildFeatureTable(study, settings, metadata);
  const { samples } = computeStudyDiversity(table, settings);
  const { explained, tests } = computeOrdination(table, settings);
  return {
    reads: sum(samples.map(({ reads }) => reads)),
    richness: computeMean(samples.map(({ richness }) => richness!)),
    shannon: computeMean(samples.map(({ shannon }) => shannon!)),
    simpson: computeMean(samples.map(({ simpson }) => simpson!)),
    rarefied: computeMean(
      computeStudyDiversity(table, { ...settings, depth: 100 }).samples.map(({ richness }) => richness!),
    ),
    axis: explained[0],
    F: tests[0].statistic.value,
    R2: tests[0].effectSize.value,
    p: tests[0].p,
  };
}

function checkWithOtherTools(run: string, statistics: Record<string, number>): void {
  const [biom, krona, chart] = ['sop.biom', 'krona', 'krona.html'].map((name) =>
    clearPath(join(getWorkDirectory('study'), name)),
  );
  timeCli(
    'export',
    run,
    '--format',
    'biom',
    '--keep-organelles',
    '--rank',
    'genus',
    '--metadata',
    DESIGN,
    '--out',
    biom,
  );
  timeProcess(['biom', 'validate-table', '-i', biom]);

  timeCli('export', run, '--format', 'krona', '--out', krona);
  timeProcess(['ktImportText', ...globSync(join(krona, '*')), '-o', chart]);
  const [, atRoot] = /<node name="all">\s*<magnitude>(.*?)<\/magnitude>/.exec(readFileSync(chart, 'utf8'))!;
  assert.equal(sum(atRoot.match(/\d+/g)!.map(Number)), statistics.reads);

  const { stdout } = timeProcess(['Rscript', join(import.meta.dirname, '../peers/study.R'), biom]);
  const rows = stdout
    .trim()
    .split('\n')
    .map((line) => line.split(' '));
  // p comes from random permutations on both sides.
  for (const [name, value] of rows)
    assert(Math.abs(statistics[name] - Number(value)) < (name === 'p' ? 0.02 : 1e-8), name);
  printTable(
    'biom accepts the table, Krona counts every read, and phyloseq with vegan gives',
    ['', 'Metamer', 'vegan'],
    rows.map(([name, value]) => [name, +statistics[name].toFixed(6), +Number(value).toFixed(6)]),
  );
}

export async function checkSop(): Promise<void> {
  requirePackages('python3-biom-format', 'radiant', 'r-bioc-phyloseq', 'r-cran-vegan');
  const rows = [];
  for (const method of METHODS) {
    const run = clearPath(join(getWorkDirectory('study'), `sop-${method}`));
    timeCli(
      'classify',
      ...globSync(join(DATA, '*.fastq.gz')),
      '--with',
      buildStarterClassifier(method),
      '--out',
      run,
    );
    for (const rank of ['phylum', 'family', 'genus']) {
      const figures = await computeStatistics(run, rank);
      rows.push([
        METHOD_TITLES[method],
        rank,
        figures.F.toFixed(2),
        figures.R2.toFixed(2),
        figures.p.toFixed(3),
      ]);
      if (method === 'pcmer' && rank === 'genus') checkWithOtherTools(run, figures);
    }
  }
  printTable('PERMANOVA of early against late', ['Method', 'Rank', 'Pseudo-F', 'R²', 'p'], rows);
}

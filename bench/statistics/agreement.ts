/** The mouse study's statistics beside R's, and its discoveries with shuffled labels. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DISTANCE_TITLES, isSignificant } from '../../worker/contract/data/statistics.ts';
import { studySettings } from '../../worker/contract/data/study.ts';
import { formatTsv } from '../../worker/io/delimited.ts';
import { Random } from '../../worker/runtime/random.ts';
import { computeDifferentialAbundance } from '../../worker/study/differential.ts';
import { buildFeatureTable } from '../../worker/study/feature-table.ts';
import { readMetadata } from '../../worker/study/metadata.ts';
import { openStudy, type Study } from '../../worker/study/study.ts';
import { clearPath, getWorkDirectory, printTable, requirePackages, SHARED, timeProcess } from '../harness.ts';
import { buildStarterClassifier, timeCli } from '../study/classifier.ts';

const VARIANTS = join(SHARED, 'data/amplicons/dada2-miseq-sop');
const DESIGN = join(SHARED, 'data/miseq-sop/mouse.time.design');
const SHUFFLE_COUNT = 200;

/** Each analysis is exported as `<name>.tsv`, for peers/agreement.R. */
const ANALYSES = {
  alpha: '--format diversity --depth 0',
  rarefied: '--format diversity --depth 2000',
  ...Object.fromEntries(
    Object.keys(DISTANCE_TITLES).map((name) => [name, `--format distances --depth 0 --distance ${name}`]),
  ),
  tests: '--format group-tests --depth 0 --group-by time --permutations 9999',
  adjusted:
    '--format group-tests --depth 0 --group-by time --covariates weight --subject batch --permutations 9999',
  differential: '--format differential --rank asv --group-by time --covariates weight',
};

async function countNullDiscoveries(study: Study): Promise<void> {
  const { columns, rows } = await readMetadata(
    DESIGN,
    study.samples.map(({ name }) => name),
  );
  const random = new Random(1);
  const tableRows = ['family', 'genus', 'asv'].map((rank) => {
    const countDiscoveries = (labels: string[][]) => {
      const metadata = {
        columns,
        rows: rows.map(({ sample }, index) => ({ sample, values: labels[index] })),
      };
      const table = buildFeatureTable(study, studySettings.parse({ rank, groupBy: 'time' }), metadata);
      return computeDifferentialAbundance(table).contrasts[0].effects.filter(isSignificant).length;
    };
    const labels = rows.map(({ values }) => values);
    const counts = Array.from({ length: SHUFFLE_COUNT }, () => countDiscoveries(random.shuffle([...labels])));
    return [
      rank,
      countDiscoveries(labels),
      `${counts.filter((count) => count === 0).length} of ${SHUFFLE_COUNT}`,
    ];
  });
  printTable('Early against late mice', ['Rank', 'Discoveries', 'Shuffles with no discovery'], tableRows);
}

export async function checkAgreement(): Promise<void> {
  requirePackages('r-bioc-phyloseq', 'r-cran-vegan');
  const directory = getWorkDirectory('statistics');
  const [run, exported, metadata] = ['mice', 'phyloseq', 'mice.tsv'].map((name) =>
    clearPath(join(directory, name)),
  );
  const classifier = buildStarterClassifier('cometa');
  timeCli(
    'classify',
    join(VARIANTS, 'asvs.fasta'),
    '--counts',
    join(VARIANTS, 'counts.tsv'),
    '--with',
    classifier,
    '--out',
    run,
  );
  const study = openStudy([run]);
  const { rows } = await readMetadata(
    DESIGN,
    study.samples.map(({ name }) => name),
  );
  // The covariate and the strata are arbitrary: they only exercise the models.
  const cells = rows.map(({ sample, values }, index) => [
    sample,
    values[0],
    20 + ((7 * index) % 11),
    `b${index % 2}`,
  ]);
  writeFileSync(metadata, formatTsv([['sample', 'time', 'weight', 'batch'], ...cells]));
  const exportRun = (options: string, out: string) =>
    timeCli(
      'export',
      run,
      '--metadata',
      metadata,
      '--where',
      'time=Early,Late',
      ...options.split(' '),
      '--out',
      clearPath(out),
    );
  exportRun('--format phyloseq', exported);
  for (const [name, options] of Object.entries(ANALYSES)) exportRun(options, join(exported, `${name}.tsv`));
  const { stdout } = timeProcess(['Rscript', join(import.meta.dirname, '../peers/agreement.R')], {
    cwd: exported,
  });
  const differences = stdout
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));
  printTable('Metamer beside R, on the phyloseq export', ['Quantity', 'Largest difference'], differences);
  await countNullDiscoveries(study);
}

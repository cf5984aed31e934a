/** Real reads: the MiSeq SOP study, against the starter reference. */
import { globSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes, formatCount, formatPercent } from '../../worker/contract/common/format.ts';
import { getCountsAtThreshold } from '../../worker/contract/data/result.ts';
import { STARTER } from '../../worker/contract/data/starter.ts';
import { resolvePackagePath } from '../../worker/package.ts';
import { readResult } from '../../worker/classifier/stored-result.ts';
import { formatSintaxRecord, readStarterGenes } from '../generated/genes.ts';
import {
  clearPath,
  METAMER,
  requirePackages,
  printTable,
  SHARED,
  formatSpeedUp,
  timeProcess,
  getWorkDirectory,
} from '../harness.ts';
import { readGzippedText } from '../sequences.ts';
import { buildSintaxCommand } from './holdout.ts';

const STUDY = join(SHARED, 'data/miseq-sop');

const MOCK_GENERA =
  `Acinetobacter Actinomyces Bacillus Bacteroides Clostridium Deinococcus Enterococcus Escherichia
  Helicobacter Lactobacillus Listeria Neisseria Propionibacterium Pseudomonas Porphyromonas Rhodobacter
  Staphylococcus Streptococcus`.split(/\s+/);

function buildStarter(options: string[]) {
  const classifier = clearPath(join(getWorkDirectory('16s'), 'starter'));
  return {
    classifier,
    timing: timeProcess([
      ...METAMER,
      'build',
      '--reference',
      resolvePackagePath(STARTER.file),
      ...options,
      '--out',
      classifier,
    ]),
  };
}

/** Each of `builds` is the options of one build, such as `--model lr`. */
export function benchmarkMockCommunity(builds: string[]): void {
  requirePackages();
  const rows = builds.map((options) => {
    const { classifier, timing } = buildStarter(options.split(' '));
    const out = clearPath(join(getWorkDirectory('16s'), 'mock'));
    timeProcess([
      ...METAMER,
      'classify',
      ...globSync(join(STUDY, 'Mock_*')),
      '--with',
      classifier,
      '--out',
      out,
    ]);
    const { taxonomy, histogram, info } = readResult(join(out, 'Mock'));
    const { clade } = getCountsAtThreshold(taxonomy, histogram, info.reads, info.confidenceMetric.threshold);
    const fractions = [0, 0];
    taxonomy.names.forEach((name, taxon) => {
      if (taxonomy.ranks[taxon] === 'genus')
        fractions[MOCK_GENERA.includes(name) ? 0 : 1] += clade[taxon] / info.reads;
    });
    return [options, ...fractions.map((fraction) => formatPercent(fraction)), timing.cpuSeconds.toFixed(0)];
  });
  printTable('Pairs of the mock community', ['Build', 'In its genera', 'In others', 'Build, CPU s'], rows);
}

/** The forward reads of the whole study, as FASTA records. */
export function readForwardReads(): string[] {
  const lines = globSync(join(STUDY, '*_R1_*'))
    .sort()
    .flatMap((file) => readGzippedText(file).trimEnd().split('\n'));
  return lines.filter((_, line) => line % 4 === 1).map((bases, read) => `>${read}\n${bases}\n`);
}

export function benchmarkSpeed(): void {
  requirePackages('vsearch');
  const [reads, database, out] = ['forward.fasta', 'starter.fasta', 'forward'].map((name) =>
    join(getWorkDirectory('16s'), name),
  );
  const records = readForwardReads();
  writeFileSync(reads, records.join(''));
  writeFileSync(
    database,
    readStarterGenes()
      .map(({ names, bases }, id) => formatSintaxRecord(id, names, bases))
      .join(''),
  );
  const { classifier, timing: build } = buildStarter([]);
  const runClassify = () =>
    timeProcess([...METAMER, 'classify', reads, '--with', classifier, '--out', clearPath(out)]);
  const firstRun = runClassify();
  const peer = timeProcess(buildSintaxCommand(reads, database, `${out}.sintax`));
  const [, medianRun] = [firstRun, runClassify(), runClassify()].sort((a, b) => a.seconds - b.seconds);
  printTable(
    `The starter reference, and ${formatCount(records.length)} forward reads`,
    ['Step', 'Seconds', 'Peak memory', 'Against SINTAX'],
    [
      ['Metamer: build', build.seconds.toFixed(1), formatBytes(build.peakBytes), ''],
      [
        'Metamer: classify',
        medianRun.seconds.toFixed(2),
        formatBytes(medianRun.peakBytes),
        formatSpeedUp(medianRun, peer),
      ],
      ['SINTAX', peer.seconds.toFixed(1), formatBytes(peer.peakBytes), ''],
    ],
  );
}

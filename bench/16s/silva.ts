/** A reference of SILVA's size, made by mutating the starter's genes. */
import { appendFileSync, existsSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatBytes, formatCount } from '../../worker/contract/common/format.ts';
import { Random } from '../../worker/runtime/random.ts';
import { generateGenera, formatSintaxRecord } from '../generated/genes.ts';
import {
  clearPath,
  METAMER,
  requirePackages,
  printTable,
  timeProcess,
  getWorkDirectory,
  type Timing,
} from '../harness.ts';
import { buildSintaxCommand } from './holdout.ts';
import { readForwardReads } from './miseq.ts';

const GENUS_COUNT = 4000;
const GENES_PER_GENUS = 100;
/** Reads are distinct, so that dereplication gives no advantage. */
const READ_COUNTS = { metamer: 10_000, sintax: 500 };

function writeReference(file: string): void {
  const partial = clearPath(`${file}.partial`);
  let id = 0;
  for (const { names, genes } of generateGenera(GENUS_COUNT, GENES_PER_GENUS, 1))
    appendFileSync(partial, genes.map((gene) => formatSintaxRecord(id++, names, gene.toString())).join(''));
  renameSync(partial, file);
}

/** `steps`: `build`, `classify`, or both. The second needs the first to have run. */
export function benchmarkSilvaScale(steps: string[]): void {
  requirePackages('vsearch');
  const directory = getWorkDirectory('16s/silva');
  const [reference, classifier, reads, out] = ['reference.fasta', 'classifier', 'reads.fasta', 'out'].map(
    (name) => join(directory, name),
  );
  if (!existsSync(reference)) writeReference(reference);
  const rows: string[][] = [];
  if (steps.includes('build')) {
    const { seconds, peakBytes } = timeProcess([
      ...METAMER,
      'build',
      '--reference',
      reference,
      '--out',
      clearPath(classifier),
    ]);
    rows.push(['Metamer: build', seconds.toFixed(0), '', formatBytes(peakBytes)]);
  }
  if (steps.includes('classify')) {
    const recordByBases = new Map(readForwardReads().map((record) => [record.split('\n')[1], record]));
    const distinct = new Random(1).shuffle([...recordByBases.values()]);
    // A run on one read measures the load time, which is subtracted from the full run.
    const measureProgram = (name: string, count: number, run: () => Timing) => {
      const [loading, fullRun] = [1, count].map((size) => {
        writeFileSync(reads, distinct.slice(0, size).join(''));
        return run();
      });
      const milliseconds = (1000 * (fullRun.seconds - loading.seconds)) / (count - 1);
      rows.push([
        `${name}: ${formatCount(count)} reads`,
        loading.seconds.toFixed(1),
        milliseconds.toFixed(2),
        formatBytes(fullRun.peakBytes),
      ]);
    };
    measureProgram('Metamer', READ_COUNTS.metamer, () =>
      timeProcess([...METAMER, 'classify', reads, '--with', classifier, '--out', clearPath(out)]),
    );
    measureProgram('SINTAX', READ_COUNTS.sintax, () =>
      timeProcess(buildSintaxCommand(reads, reference, `${out}.sintax`)),
    );
  }
  printTable(
    `${formatCount(GENUS_COUNT * GENES_PER_GENUS)} genes in ${formatCount(GENUS_COUNT)} genera`,
    ['Step', 'Seconds to build or load', 'Milliseconds a read', 'Peak memory'],
    rows,
  );
}

import { join } from 'node:path';
import { clearPath, printTable, getWorkDirectory } from '../harness.ts';
import { timeCli } from './classifier.ts';
import { createClassifiedRun } from './large-study.ts';

export async function timeExports(): Promise<void> {
  const [run, out] = [await createClassifiedRun(), join(getWorkDirectory('study'), 'exported')];
  const rows = ['table', 'biom', 'xlsx', 'report', 'kraken-report', 'kraken', 'reads'].map((format) => {
    const { seconds, peakBytes } = timeCli('export', run, '--format', format, '--out', clearPath(out));
    return [format, seconds.toFixed(2), Math.round(peakBytes / 2 ** 20)];
  });
  clearPath(out);
  printTable('Exports of 96 samples of 100,000 reads', ['Format', 'Seconds', 'Peak MB'], rows);
}

import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { REPORT_PARTS } from '../../worker/contract/jobs/export.ts';
import { MARKUP } from '../support/community.ts';
import { runCli, createTemporaryDirectory } from '../support/helpers.ts';
import { exportToString, exportToBuffers, createRun, type ReadGroup } from '../support/results.ts';

const createMixture = (x: number, y: number): ReadGroup[] => [
  [`Bacteria;P;${MARKUP}`, x],
  ['Bacteria;P;Bacillus', y],
  ['', 1],
];
const run = createRun({
  [MARKUP]: createMixture(9, 1),
  b: createMixture(8, 2),
  c: createMixture(1, 9),
  d: createMixture(2, 7),
  "it's blank": createMixture(5, 0),
});
const metadata = join(
  createTemporaryDirectory({
    'm.tsv': `id\t${MARKUP}\n${MARKUP}\t${MARKUP}\nb\t${MARKUP}\nc\tlate\nd\tlate\n`,
  }),
  'm.tsv',
);
const options = {
  metadata,
  groupBy: MARKUP,
  title: MARKUP,
  controls: ["it's blank"],
  sections: REPORT_PARTS,
  against: run,
};

test('the report is self-contained, and escapes user text', async () => {
  const html = await exportToString(run, 'report', options);
  expect(html.match(/<svg/g)).toHaveLength(13);
  expect(html).toContain('&#60;img src=x onerror=alert(1)&#62;');
  expect(html).not.toMatch(/<img|<script|<link|href=|url\((?!#|data:)/);
  expect(html).not.toMatch(/NaN|undefined/);
});

test('it describes and cites only the steps used, and lists commands and checksums', async () => {
  const html = await exportToString(run, 'report', { ...options, confidence: 0.5 });
  expect(html).toContain('with CoMeta, k = 24 (Kawulok and Deorowicz 2015)');
  expect(html).toContain('was at least 50%');
  expect(html).toContain('No test: too few samples');
  expect(html).toContain('Ecological Monographs');
  expect(html).not.toContain('Austral Ecology');
  expect(html).toContain('0badcafe');
  const commands = html.replaceAll('&#39;', "'");
  expect(commands).toContain(
    'metamer build --method cometa --reference genomes.fasta -k 24 --out classifier',
  );
  expect(commands).toContain('--confidence 0.5 --denominator all');
  expect(commands).toContain("--controls 'it'\\''s blank'");
  expect(await exportToString(run, 'report', { sections: ['taxa'] })).not.toMatch(/Anderson|Hurlbert|<svg/);
});

test('the report and the workbook are byte-identical at any export time', async () => {
  const exportReport = () => runCli(['export', run, '--format', 'report']).stdout;
  const html = exportReport();
  expect(html).toContain('<svg');
  expect(exportReport() === html).toBe(true);
  const later = createRun({ a: createMixture(1, 2) }, { created: '2031-05-06T07:08:00.000Z' });
  expect(await exportToString(later, 'report')).not.toContain('2031-05');

  const workbook = await exportToBuffers(run, 'xlsx');
  vi.setSystemTime(Date.now() + 3_600_000);
  expect(await exportToBuffers(run, 'xlsx').finally(vi.useRealTimers)).toEqual(workbook);
});

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { simulateCommunities } from '../bench/generated/communities.ts';
import { generateDna, mutate } from '../test/support/dna.ts';
import { formatTsv } from '../worker/io/delimited.ts';
import { Random } from '../worker/runtime/random.ts';
import { expect, test, type App } from './support/app.ts';

/** Classifies an ASV table of 24 samples, in which the two most abundant genera bloom. Returns its metadata file. */
async function createVariantRun(app: App) {
  const random = new Random(1);
  const scenario = { sampleCount: 24, taxonCount: 40, bloomCount: 2, log2FoldChange: 3.5, unevenness: 1.2 };
  const { counts, treated, covariate } = simulateCommunities(random, {
    ...scenario,
    depth: 1000,
    confounding: 0.3,
  });
  const ancestor = generateDna(random, 250);
  const sequences = counts.map(() => mutate(random, ancestor, 0.2));
  const names = Array.from(treated, (_, sample) => `M${sample + 1}`);
  const writeInput = (name: string, text: string) => {
    writeFileSync(join(app.home, name), text);
    return join(app.home, name);
  };
  const formatFasta = (getHeader) =>
    sequences.map((sequence, index) => `>${getHeader(index)}\n${sequence}\n`).join('');
  const getGenus = (index) => (index === 5 ? 'Chloroplast' : `Lachnospiraceae_group_${index}`);
  const reference = writeInput(
    'reference.fasta',
    formatFasta((index) => `r${index} d__Bacteria;p__P${index % 4};g__${getGenus(index)}`),
  );
  const variants = writeInput(
    'asvs.fasta',
    formatFasta((index) => `v${index}`),
  );
  const table = writeInput(
    'counts.tsv',
    formatTsv([['id', ...names], ...counts.map((row, index) => [`v${index}`, ...row])]),
  );
  await app.createProject('Mice');
  await app.allowPaths(reference, variants, table);
  const classifier = await app.createItem(
    'build',
    { method: 'cometa', reference: [reference], calibrate: false, threads: 1 },
    { kind: 'classifier', name: 'Genes' },
  );
  await app.createItem(
    'classify',
    {
      with: classifier.directory,
      samples: [{ name: 'asvs', lanes: [[variants]] }],
      counts: table,
      threads: 1,
    },
    { kind: 'run', name: 'Run', uses: [classifier.id] },
  );
  const rows = names.map((name, sample) => [
    name,
    treated[sample] ? 'High-fat diet + metformin' : 'Control',
    (25 + covariate[sample]).toFixed(1),
    `box ${sample % 4}`,
  ]);
  return writeInput('design.tsv', formatTsv([['sample', 'diet', 'weight', 'cage'], ...rows]));
}

test('a study of ASVs is selected, tested and reported', async ({ app }) => {
  const { page } = app;
  const design = await createVariantRun(app);
  const openTab = (name: string) => page.getByRole('tab', { name, exact: true }).click();
  const tests = page.getByRole('region', { name: 'Tests' });
  await app.openScreen('Study');
  await app.clickButton('Metadata and controls…');
  await app.stubOpenDialog(design);
  await app.clickButton('Read a table…');
  await expect(page.getByLabel('diet of M1', { exact: true })).toHaveValue('Control');
  await app.clickButton('Close');
  await expect(page.getByRole('status', { name: 'Selection' })).toContainText(
    /Excluded reads: Chloroplast, \d/,
  );

  await openTab('Diversity');
  await expect(page.getByRole('figure', { name: 'Faith’s PD by ASV' })).toBeVisible();
  await expect(tests.getByRole('row', { name: /^Shannon Wilcoxon rank-sum test/ })).toBeVisible();
  await app.saveScreenshot('statistics-diversity');

  await openTab('PCoA');
  await app.selectOption('Distance', /^Weighted UniFrac/);
  await app.selectOption('Adjust for', /^weight$/);
  await page.keyboard.press('Escape');
  await expect(tests.getByRole('row', { name: /^Weighted UniFrac PERMANOVA weight 24/ })).toBeVisible();
  await app.saveScreenshot('statistics-pcoa');

  await openTab('Differential abundance');
  await expect(
    page.getByRole('figure', { name: 'Volcano plot, High-fat diet + metformin vs Control' }),
  ).toBeVisible();
  await expect(page.getByRole('figure', { name: /^Lachnospiraceae.group/ })).toBeVisible();
  await app.saveScreenshot('statistics-differential');
  const saved = await app.stubSaveDialog('differential.tsv');
  await app.clickButton('Save all results…');
  await expect(page.getByTitle(saved, { exact: true })).toBeVisible();
  expect(readFileSync(saved, 'utf8')).toMatch(/^Lachnospiraceae.group.0\t.*vs Control\t[234]\./m);

  await app.clickButton('Select samples and taxa…');
  await app.selectOption('Metadata values', 'diet = Control');
  await expect(page.getByText('12 of 24 samples selected')).toBeVisible();
  await page.getByRole('heading', { name: 'Samples', exact: true }).click();
  await app.saveScreenshot('statistics-selection');
  await app.clickButton('Close');
  await expect(page.getByText('No test: too few samples')).toBeVisible();
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SimulatedRun, V4_DESIGN } from '../bench/amplicons/simulate.ts';
import { expect, test } from './support/app.ts';

test('amplicon reads are denoised by default, and show their QC and each variant', async ({ app }) => {
  const { page } = app;
  const run = new SimulatedRun({ ...V4_DESIGN, variantCount: 20, maxSpacerLength: 5 });
  const files = Object.entries({ pond: 900, lake: 1100, soil: 1000, blank: 30 }).flatMap(
    ([name, readCount]) =>
      run.createSample(name, readCount).map((text, mate) => {
        const path = join(app.home, `${name}_R${mate + 1}.fastq`);
        writeFileSync(path, text);
        return path;
      }),
  );
  const reference = join(app.home, 'genes.fasta');
  writeFileSync(
    reference,
    run.variants.map((dna, i) => `>v${i} d__Bacteria;f__Family${i >> 2};g__Genus${i}\n${dna}\n`).join(''),
  );
  await app.createProject();
  await app.allowPaths(reference);
  await app.createItem(
    'build',
    { reference: [reference], calibrate: false },
    { kind: 'classifier', name: 'Genes' },
  );
  await app.openScreen('Samples');
  await app.dropFiles(...files);
  await app.clickButton('Add 4 samples');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await app.clickButton('Classify 4 samples…');
  await expect(page.getByRole('checkbox', { name: 'Find sequence variants (ASVs)' })).toBeChecked();
  await app.saveScreenshot('amplicons-dialog');
  await page.getByRole('dialog').getByRole('button', { name: 'Classify', exact: true }).click();

  await page.getByRole('tab', { name: 'Read QC' }).click({ timeout: 120_000 });
  await expect(page.getByText(/The primers 515F\/806R \(16S\) were cut/)).toBeVisible();
  await expect(page.getByText(/blank: few reads \(30;/)).toBeVisible();
  await app.saveScreenshot('amplicons-qc');
  const steps = page.getByRole('region', { name: 'Reads left after each step' });
  await expect(steps.getByRole('row', { name: /^lake/ })).toContainText('1,100');
  await steps.scrollIntoViewIfNeeded();
  await app.saveScreenshot('amplicons-steps');

  await app.selectOption('Rank', 'asv');
  await page.getByRole('tab', { name: 'Composition' }).click();
  await expect(page.getByRole('figure', { name: /by asv/ })).toBeVisible();
  await app.saveScreenshot('amplicons-composition');
  await page.getByRole('tab', { name: 'Taxa' }).click();
  await page
    .getByText(/^[\da-f]{32}$/)
    .first()
    .click();
  const drawer = page.getByRole('dialog');
  await expect(drawer.getByLabel('Sequence')).toHaveText(/^[ACGT]{252,254}$/);
  await expect(drawer.getByRole('row', { name: /Genus\d+ 100(\.0)?% 0 / })).toBeVisible();
  await app.saveScreenshot('amplicons-variant');
  await drawer.getByRole('tab', { name: 'Reads' }).click();
  await expect(drawer.getByRole('heading', { name: /read pairs/ })).toBeVisible();
});

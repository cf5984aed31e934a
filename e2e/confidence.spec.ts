import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { formatGenesFasta, generateGeneFamily } from '../test/support/genes.ts';
import { expect, test } from './support/app.ts';

test('a report card follows its threshold, and lists confused taxa and a mislabelled reference', async ({
  app,
}) => {
  const { page } = app;
  await app.createProject();
  const buildClassifier = async (name, genes) => {
    const file = join(app.home, `${name}.fasta`);
    writeFileSync(file, formatGenesFasta(genes));
    await app.allowPaths(file);
    await app.createItem('build', { reference: [file] }, { kind: 'classifier', name });
    await app.openScreen('Classifiers');
    await page.getByText(name, { exact: true }).first().click();
    await page.getByRole('tab', { name: 'Report card' }).click();
  };
  const { genes } = generateGeneFamily({ seed: 1, twins: true, mislabelled: true });
  await buildClassifier('Family', genes);

  const genusCells = page.getByRole('row', { name: /^genus/ }).getByRole('cell');
  await expect(genusCells.nth(1)).toHaveText(/^(9\d|100)\.\d%$/);
  await app.saveScreenshot('report-card');
  const overCalling = await genusCells.nth(3).innerText();
  await page
    .getByRole('group', { name: 'Threshold' })
    .locator('.n-slider-rail')
    .click({ position: { x: 1, y: 2 } });
  await expect(genusCells.nth(3)).not.toHaveText(overCalling);

  await expect(page.getByRole('region', { name: 'Taxa that it cannot tell apart' })).toContainText('Twin');
  const mislabelRegion = page.getByRole('region', { name: 'References that look mislabelled' });
  await expect(mislabelRegion).toContainText('stray');
  const savedPath = await app.stubSaveDialog('suspects.tsv');
  await mislabelRegion.getByRole('button', { name: 'Save as TSV…' }).click();
  await expect(() => expect(readFileSync(savedPath, 'utf8')).toContain('stray')).toPass();
  await app.saveScreenshot('report-card-lists');

  await buildClassifier('Few', genes.slice(0, 12));
  await expect(page.getByText('This classifier is not calibrated', { exact: true })).toBeVisible();
});

test('References links to the guide, and Results lists the species that a read cannot separate', async ({
  app,
}) => {
  const { page } = app;
  await app.createProject();
  await app.openScreen('References');
  await app.saveScreenshot('references-empty');
  await page.getByRole('link', { name: /Which file do I need/ }).click();
  await expect(page.getByRole('cell', { name: 'UNITE', exact: true })).toBeVisible();
  await app.saveScreenshot('references-guide');

  const { genes } = generateGeneFamily({ seed: 1 });
  const [reference, reads] = ['species.fasta', 'pond.fasta'].map((name) => join(app.home, name));
  const records = [
    ['anthracis', 0],
    ['cereus', 0],
    ['subtilis', 30],
  ].map(([epithet, gene]) => `>${epithet} d__Bacteria;g__Bacillus;s__${epithet}\n${genes[gene].bases}\n`);
  writeFileSync(reference, records.join(''));
  writeFileSync(reads, `>a\n${genes[0].bases}\n>b\n${genes[30].bases}\n`);
  await app.allowPaths(reference);
  const classifier = await app.createItem(
    'build',
    { reference: [reference] },
    { kind: 'classifier', name: 'Species' },
  );
  await app.classify(classifier, [{ name: 'pond', lanes: [[reads]] }]);
  await app.openScreen('Results');
  await page.getByRole('tab', { name: 'Equally good species' }).click();
  await expect(page.getByRole('region', { name: 'Equally good species' })).toContainText(
    'Bacillus anthracis, Bacillus cereus',
  );
  await app.saveScreenshot('tied-species');
});

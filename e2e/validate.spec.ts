import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  createReferenceFiles,
  createGenes,
  createReads,
  getReferencePaths,
} from '../test/evaluation/labelled.ts';
import { expect, test, type App } from './support/app.ts';

async function addLabelledReference(app: App, records) {
  for (const [name, text] of Object.entries(createReferenceFiles(records)))
    writeFileSync(join(app.home, name), text);
  const files = getReferencePaths(app.home);
  await app.createProject();
  await app.addReference('Pond', files.reference, files.taxonomy);
  await app.openScreen('Validate');
  return files;
}

/** Toggles `options` in the multi-select with the given `label`. */
async function toggleOptions(app: App, label: string, ...options: (string | RegExp)[]) {
  await app.page.locator(`.n-select[aria-label="${label}"]`).click({ position: { x: 250, y: 16 } });
  for (const hasText of options) await app.page.locator('.n-base-select-option:visible', { hasText }).click();
  await app.page.getByRole('dialog').getByText('New validation').click();
}

test('a grid is checked, cancelled, resumed and explored, and a classifier is built from its best configuration', async ({
  app,
}) => {
  const { page } = app;
  const genesWithMarkup = createGenes({ genusCount: 6 }).map((gene) => ({
    ...gene,
    genus: gene.genus.replace('Betacoccus1', '<i>Beta</i>'),
  }));
  const files = await addLabelledReference(app, createReads(genesWithMarkup, 8, 0.08));
  const getFigure = (name: string) => page.getByRole('figure', { name });
  const openTab = (name: string) => page.getByRole('tab', { name }).click();

  await app.clickButton('New validation…');
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('status')).toContainText('Reads with the same Source stay in one fold');
  await expect(dialog).toContainText('fewer Source values than the 10 folds');
  await toggleOptions(app, 'Learners', 'Gaussian');
  await toggleOptions(app, 'Encodings', 'FCGR');
  await dialog.locator('.n-tag', { hasText: '12' }).locator('.n-tag__close').click();
  await expect(dialog.getByRole('status')).toContainText('12 configurations');
  await app.saveScreenshot('validate-new');
  await app.clickButton('Validate');

  const configurationRows = page.getByRole('row', { name: /genus \d/ });
  await expect(configurationRows.first()).toBeVisible();
  await app.clickButton('Cancel');
  await expect(page.getByRole('group', { name: 'Validate Pond' })).toContainText('Cancelled');
  await expect(configurationRows.first()).toBeVisible();
  expect(await configurationRows.count()).toBeLessThan(12);
  await app.saveScreenshot('validate-stopped');
  await app.clickButton('Resume');
  await expect(page.getByRole('group', { name: 'Validate Pond' })).toBeHidden({ timeout: 60_000 });
  await expect(configurationRows).toHaveCount(12);
  await expect(getFigure('Accuracy against k')).toBeVisible();
  await app.saveScreenshot('validate-grid');

  await configurationRows
    .filter({ hasText: 'FCGR + Gaussian' })
    .filter({ has: page.getByRole('cell', { name: '6', exact: true }) })
    .click();
  await openTab('Confusion matrix');
  const savedPath = await app.stubSaveDialog('matrix.tsv');
  await getFigure('Confusion matrix').getByRole('button', { name: 'Save' }).click();
  await page.getByText('Save its data as TSV…').click();
  await expect(() =>
    expect(readFileSync(savedPath, 'utf8')).toContain('<i>Beta</i>\t<i>Beta</i>\t'),
  ).toPass();
  await app.saveScreenshot('validate-confusion');
  // The first taxon's correct calls are in the top left corner of the plot.
  await getFigure('Confusion matrix')
    .locator('canvas')
    .first()
    .click({ position: { x: 170, y: 80 } });
  await expect(dialog).toContainText(/reads? of Alphacoccus1 called Alphacoccus1/);
  await expect(dialog.getByRole('row', { name: /^Alphacoccus1_\d\.\d [ACGT]{150}$/ }).first()).toBeVisible();
  await app.saveScreenshot('validate-reads');
  await app.clickButton('Close');
  await page
    .getByRole('group', { name: 'Most confused pairs' })
    .getByRole('row', { name: '→' })
    .first()
    .click();
  await expect(dialog).toContainText(/reads? of .+ called/);
  await app.clickButton('Close');

  await openTab('Per taxon');
  await app.saveScreenshot('validate-taxa');
  await page.getByLabel('Find a taxon').fill('<i>');
  await expect(page.getByRole('row', { name: 'Betaceae' })).toHaveText(/^<i>Beta<\/i>Betaceae32/);
  await openTab('Memory');
  await expect(getFigure('Memory and accuracy against k')).toBeVisible();
  await expect(getFigure('Memory over time')).toContainText(/At most \d/);
  await app.saveScreenshot('validate-memory');

  await app.selectOption('Configuration', 'FCGR + Logistic regression, k = 6');
  await app.clickButton('Use this one…');
  await app.clickButton('Build');
  const findClassifier = async () =>
    (await app.invokeCommand('state')).project.items.find(({ kind }) => kind === 'classifier');
  await expect
    .poll(findClassifier, { timeout: 60_000 })
    .toMatchObject({ params: { encoding: 'fcgr', k: 6, model: 'lr', rank: 'genus' } });

  await app.classify(await findClassifier(), [{ name: 'Known', lanes: [files.reference] }]);
  await app.openScreen('Validate');
  await app.clickButton('Score a result…');
  await app.stubOpenDialog(...files.taxonomy);
  await app.clickButton('Add files…');
  await app.saveScreenshot('validate-score');
  await app.clickButton('Score');
  await expect(page.getByText(/The result of Known .* scored against true labels/)).toBeVisible();
  await expect(getFigure('Confusion matrix')).toBeVisible();
  await app.saveScreenshot('validate-scored');
});

test('CoMeta is validated at several cut-offs on reads simulated from genes', async ({ app }) => {
  await addLabelledReference(app, createGenes());
  await app.clickButton('New validation…');
  await app.clickButton('Which CoMeta cut-off?');
  await app.page.getByText('More settings').click();
  await app.page.getByLabel('Folds').fill('2');
  await app.page.getByLabel('Folds').blur();
  await expect(app.page.getByRole('dialog').getByRole('status')).toContainText(
    /15 configurations.*2-fold.*720 simulated shotgun reads/,
  );
  await app.clickButton('Validate');
  await expect(app.page.getByRole('row', { name: /^CoMeta, cut-off/ })).toHaveCount(15, { timeout: 60_000 });
  const figure = app.page.getByRole('figure', { name: 'sensitivity against precision' });
  await expect(figure).toBeVisible();
  await figure.scrollIntoViewIfNeeded();
  await app.saveScreenshot('validate-cometa');
});

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeCommunity } from '../test/support/community.ts';
import { expect, test } from './support/app.ts';

test('a dropped run becomes a report in two clicks, and its classifier serves the next project', async ({
  app,
}) => {
  const { page } = app;
  const { reference, labels, reads } = writeCommunity(join(app.home, 'data'), 3);
  writeFileSync(join(reads, 'design.csv'), 'sample,site\ngut,inside\nsoil,outside\nwater,outside\n');
  const steps = page.getByRole('list', { name: 'Steps' });

  await test.step('without a reference, the plan asks for one of the right kind', async () => {
    await expect(page.getByRole('button', { name: 'Analyse a sequencing run' })).toBeVisible();
    await app.dropFiles(reads);
    await expect(page).toHaveTitle('reads – Metamer');
    await expect(steps.getByRole('alert')).toContainText('need a reference database of their gene');
    await expect(page.getByRole('button', { name: 'Run the analysis' })).toBeDisabled();
    await app.dropFiles(labels, reference);
    await expect(steps).toContainText(/Build from genes.*24 sequences.*design\.csv, for 3/);
    await app.saveScreenshot('plan');
  });

  await test.step('one click runs it, and one saves the report', async () => {
    await steps.getByRole('checkbox').click();
    await app.clickButton('Run the analysis');
    await expect(page.getByRole('region', { name: 'What was found' })).toContainText(
      /Bacillus\s*23\.3%\s*1 of 3/,
    );
    await expect(page.getByRole('region', { name: 'What to check' })).toContainText('or were removed: water');
    const path = await app.stubSaveDialog('report.pdf');
    await app.clickButton('Save report…');
    await expect.poll(() => existsSync(path)).toBe(true);
    expect(readFileSync(path, 'latin1')).toMatch(/^%PDF/);
    await app.saveScreenshot('overview');
  });

  const packedFile = await app.stubSaveDialog('genes.classifier');
  await test.step('the classifier is saved as one file', async () => {
    await app.openScreen('Classifiers');
    await app.clickMenuItem('Actions for genes, PC-mer', 'Save as one file…');
    await expect.poll(() => existsSync(packedFile)).toBe(true);
  });

  await test.step('the next project gets it from the library, or else from that file', async () => {
    await app.invokeCommand('closeProject');
    await expect(page.getByRole('button', { name: 'Analyse a sequencing run' })).toBeVisible();
    await app.dropFiles(reads);
    await expect(steps).toContainText('genes, PC-mer (library)');
    await app.openScreen('Classifiers');
    await expect(page.getByRole('button', { name: 'Use in this project' })).toBeVisible();
    await app.saveScreenshot('library');
    await app.clickMenuItem('Library actions for genes, PC-mer', 'Remove from the library…');
    await app.clickButton('Delete');
    await expect(page.getByRole('region', { name: 'Library' })).toHaveCount(0);
    await expect(page.getByRole('dialog')).toHaveCount(0);
    await app.stubOpenDialog(packedFile);
    await app.clickMenuItem('Import a classifier', 'From one file…');
    await expect(page.getByRole('region', { name: 'Library' })).toContainText('In this project');
  });

  await test.step('Help finds a section by its words', async () => {
    await app.openScreen('Help');
    await page.getByLabel('Search the manual').fill('classifier libary');
    await app.saveScreenshot('help-search');
    await page.getByRole('link', { name: 'The app › The classifier library' }).click();
    await expect(page.getByRole('heading', { name: 'The classifier library' })).toBeInViewport();
  });
});

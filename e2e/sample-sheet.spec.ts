import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createFastq, createIlluminaPair } from '../test/support/read-files.ts';
import { expect, test } from './support/app.ts';

test('the sample sheet corrects discovery, adds new lanes to their sample, and asks for the id column', async ({
  app,
}) => {
  const { page } = app;
  const reads = join(app.home, 'reads');
  const writeFiles = (files: Record<string, string>) =>
    Object.entries(files).forEach(([name, text]) => writeFileSync(join(reads, name), text));
  const getRow = (text: string) => page.getByRole('dialog').getByRole('row').filter({ hasText: text });
  const listSamples = async () =>
    (await app.invokeCommand('state'))
      .project!.items.map(
        ({ name, params }) =>
          `${name} ${(params as { lanes: string[][] }).lanes.map(({ length }) => length)}`,
      )
      .sort();
  mkdirSync(reads);
  writeFiles({
    ...createIlluminaPair('Lake-Constance-sediment-2024-03_S1_L001_R?_001.fastq', 1),
    ...createIlluminaPair('Undetermined_S0_L001_R?_001.fastq', 2),
    'patient_1.fq': createFastq(3, (index) => `read${index}`),
    'patient_2.fq': createFastq(3, (index) => `read${index}`, { mate: 2 }),
    'notes.txt': 'x',
  });
  await app.createProject();
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1000, 620));
  await app.openScreen('Samples');
  await app.stubOpenDialog(reads);

  await test.step('pair and rename', async () => {
    await app.clickButton('Choose a directory…');
    await expect(page.getByRole('alert')).toContainText(
      'patient_1.fq and patient_2.fq are treated as two samples',
    );
    await expect(getRow('Undetermined')).toContainText('assigned to no sample');
    await expect(page.getByText('1 other file not read')).toBeVisible();
    for (const file of ['patient_1.fq', 'patient_2.fq']) await getRow(file).getByRole('checkbox').click();
    await expect(getRow('patient_2.fq')).toContainText('single-end');
    await app.saveScreenshot('sample-sheet');
    await app.clickButton('Pair');
    await expect(getRow('patient_2.fq')).toContainText(/4\s*paired/);
    await page.getByLabel('Name of patient_1.fq').fill('gut');
    await app.clickButton('Add 2 samples');
    await expect.poll(listSamples).toEqual(['Lake-Constance-sediment-2024-03 2', 'gut 2']);
  });

  await test.step('a new lane joins its sample', async () => {
    writeFiles(createIlluminaPair('Lake-Constance-sediment-2024-03_S1_L002_R?_001.fastq', 4, { lane: 2 }));
    await app.clickMenuItem('Add samples', 'Choose a directory…');
    await expect(getRow('Constance')).toContainText('Adds 2 new files');
    await app.clickButton('Update 1 sample');
    await expect.poll(listSamples).toEqual(['Lake-Constance-sediment-2024-03 2,2', 'gut 2']);
    await expect(page.getByRole('dialog')).toHaveCount(0);
    await app.saveScreenshot('samples-table');
    const table = page.locator('.n-data-table');
    expect(
      await table.getByRole('cell', { name: /patient_1/ }).evaluate((cell) => cell.clientWidth),
    ).toBeGreaterThan(150);
  });

  await test.step('split a sample of the project', async () => {
    await app.clickButton('Edit sample sheet…');
    await getRow('Constance').getByRole('checkbox').click();
    await app.clickButton('Split');
    for (const lane of [1, 2]) await page.getByLabel(new RegExp(`Name of .*L00${lane}`)).fill(String(lane));
    await app.clickButton('Save');
    await expect.poll(listSamples).toEqual(['1 2', '2 2', 'gut 2']);
  });

  await test.step('metadata with two possible id columns', async () => {
    writeFiles({ 'metadata.csv': 'cage,mouse,pH,collected\n1,2,6.5,2024-03-01\n2,1,7.1,2024-03-08\n' });
    await page.getByRole('tab', { name: 'Metadata' }).click();
    await app.stubOpenDialog(join(reads, 'metadata.csv'));
    await app.clickButton('Read a table…');
    await page.getByRole('dialog').getByText('mouse').click();
    await app.saveScreenshot('metadata-question');
    await app.clickButton('Use this column');
    await expect(page.getByLabel('pH of 1')).toHaveValue('7.1');
    await expect(page.getByLabel('Type of collected')).toHaveText('Dates');
    await app.saveScreenshot('metadata-types');
  });
});

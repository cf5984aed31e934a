import { cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, ROOT, test } from './support/app.ts';

test('a run follows its samples through a rename, new reads, removal and a move', async ({ app }) => {
  const { page } = app;
  const directory = join(app.home, 'Study');
  cpSync(join(ROOT, 'test/fixtures/study-v1'), directory, { recursive: true });
  const getState = async () => (await app.invokeCommand('state')).project;
  const findItem = async (name) => (await getState()).items.find((item) => item.name === name);
  async function openProject(path) {
    await app.stubOpenDialog(path);
    await app.clickButton(/Open a project/);
    await app.selectOption('Run', 'Finished');
  }
  await openProject(directory);

  await test.step('the Unclassified row opens its reads', async () => {
    await page.getByRole('tab', { name: 'Taxa' }).click();
    await page.getByRole('row', { name: /Unclassified/ }).click();
    await expect(page.getByRole('dialog')).toContainText(/Unclassified reads.*180 read pairs/s);
    await app.saveScreenshot('unclassified-reads');
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toBeHidden();
  });

  await test.step('a renamed control is still one, under its new name', async () => {
    await app.invokeCommand('renameItem', { id: (await findItem('blank')).id, name: 'kit' });
    await app.selectOption('Sample', 'kit');
    expect((await getState()).documents.study.controls).toEqual(['kit']);
    await app.selectOption('Sample', 'All samples');
  });

  await test.step('a new lane and a new sample join the run, and another sample leaves it', async () => {
    const [gut, soil] = [await findItem('gut'), await findItem('soil')];
    const copies = gut.params.lanes[0].map((path) => path.replace('gut', 'pond'));
    copies.forEach((copy, mate) => cpSync(gut.params.lanes[0][mate], copy));
    const samples = [
      { id: soil.id, name: 'soil', lanes: [...soil.params.lanes, copies] },
      { name: 'pond', lanes: [copies] },
    ];
    await app.invokeCommand('addSamples', { samples });
    await expect(page.getByText('The read files of soil have changed')).toBeVisible();
    await app.clickMenuItem('Actions for Finished', 'Add or remove samples…');
    await page.getByRole('checkbox', { name: /pond/ }).click();
    await page.getByRole('checkbox', { name: /kit/ }).click();
    await app.saveScreenshot('run-samples');
    await app.clickButton('Apply');
    await expect
      .poll(
        async () =>
          (await findItem('Finished')).report.outcome.map(({ sample, reads, reused }) => [
            sample,
            reads,
            reused,
          ]),
        { timeout: 60_000 },
      )
      .toEqual([
        ['gut', 200, true],
        ['soil', 400, false],
        ['pond', 200, false],
      ]);
    await expect(page.getByText(/^3 samples/)).toBeVisible();
    await expect(page.getByText('have changed since')).toBeHidden();
    await app.selectOption('Rank', 'phylum');
    await expect
      .poll(async () => JSON.stringify((await getState()).documents['run-choices']))
      .toContain('phylum');
  });

  await test.step('deleting a classifier warns of its unfinished run', async () => {
    await app.openScreen('Classifiers');
    await app.clickMenuItem('Actions for Genes', 'Delete…');
    await expect(page.getByRole('dialog')).toContainText(/1 unfinished job uses it.*Interrupted/s);
    await app.saveScreenshot('delete-classifier');
    await app.clickButton('Cancel');
  });

  await test.step('a new version is not built from another reference, and the error stays in its project', async () => {
    const reference = (await getState()).items.find(({ kind }) => kind === 'reference');
    await app.invokeCommand('addReference', { name: 'Other', params: reference.params });
    await app.invokeCommand('deleteItems', { ids: [reference.id] });
    await app.clickMenuItem('Actions for Genes', 'Build a new version…');
    await expect(page.getByText(/is not in this project/)).toBeVisible();
    await app.invokeCommand('closeProject');
    await expect(page.getByText('Recent projects')).toBeVisible();
    await expect(page.getByText(/is not in this project/)).toBeHidden();
  });

  await test.step('a moved project is listed once, and keeps the rank of its run', async () => {
    const moved = join(app.home, 'Moved');
    renameSync(directory, moved);
    await openProject(moved);
    await expect(page.locator('.n-select[aria-label="Rank"]')).toContainText('phylum');
    await expect(page.getByText('have changed since')).toBeHidden();
    expect((await app.invokeCommand('state')).recent.map((entry) => entry.directory)).toEqual([moved]);
  });

  await test.step('the Classify dialog adds samples to an existing run', async () => {
    await app.openScreen('Samples');
    await app.clickButton(/Classify 4 samples/);
    await app.selectOption('Add to', 'Finished');
    await app.saveScreenshot('add-to-run');
    await app.clickButton('Classify');
    await expect(page.getByText(/^4 samples · /)).toBeVisible();
  });
});

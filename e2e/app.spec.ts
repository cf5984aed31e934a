import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MARKUP, writeCommunity } from '../test/support/community.ts';
import { expect, test } from './support/app.ts';

test('creates a project, classifies samples and reopens it through the UI', async ({ app }) => {
  const { reference, labels, reads, samples } = writeCommunity(join(app.home, 'my data'));
  let { page } = app;
  const getTaxonRow = (name: string) =>
    page.getByRole('row').filter({ has: page.getByText(name, { exact: true }) });
  const getClassifiedStatus = () => page.getByRole('status', { name: 'Classified reads' });

  await test.step('a project is created with the keyboard', async () => {
    await expect(page.getByRole('button', { name: 'New project' })).toBeVisible();
    await app.saveScreenshot('welcome');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await expect(page.getByRole('textbox', { name: 'Name' })).toBeFocused();
    await page.keyboard.type('Three habitats');
    await page.keyboard.press('Enter');
    await expect(page.getByText('Start with a reference')).toBeVisible();
  });

  await test.step('the preview lists an unlabelled sequence and lets ranks be named', async () => {
    appendFileSync(reference, `>stray\n${'ACGTTGCA'.repeat(80)}\n`);
    await app.stubOpenDialog(reference, labels);
    await app.clickButton('Choose files…');
    await expect(page.getByLabel('Unlabelled sequences')).toContainText('stray');
    await expect(page.getByLabel('What Metamer understood')).toContainText('Lineage table');
    await expect(page.getByRole('button', { name: 'Add', exact: true })).toBeDisabled();
    await app.saveScreenshot('reference-preview');
    await app.clickButton('Leave them out');
    await expect(page.getByText('will be left out')).toBeVisible();
    for (const [level, rank] of ['domain', 'phylum', 'family', 'genus'].entries()) {
      await page.getByLabel(`Name of rank ${level + 1}`).fill(rank);
    }
    await page.keyboard.press('Enter');
    await expect(page.getByLabel('What Metamer understood')).toContainText(/family\s*4\s*genus\s*8/);
    await app.clickButton('Add');
    await expect(page.getByRole('group', { name: 'genes' })).toContainText('1 unlabelled sequence left out');
  });

  await test.step('the recommended method builds', async () => {
    await app.clickButton('Build a classifier…');
    await expect(page.getByRole('radio', { name: /PC-mer\s*Recommended/ })).toBeChecked();
    await app.saveScreenshot('build');
    await app.clickButton('Build');
    await expect(page.getByRole('link', { name: 'genes, PC-mer' })).toBeVisible();
  });

  await test.step('a dropped directory becomes paired samples, excluding the corrupt file', async () => {
    writeFileSync(join(reads, 'cut.fastq.gz'), readFileSync(samples[0].lanes[0][0]).subarray(0, 900));
    await app.clickButton('Add samples');
    await expect(page.getByText('Add your samples')).toBeVisible();
    await app.dropFiles(reads);
    await expect(page.getByRole('row').filter({ hasText: 'gut' })).toContainText(
      /R1_001.*R2_001.*200\s*paired/,
    );
    await expect(page.getByRole('row').filter({ hasText: 'cut.fastq.gz' })).toContainText('cannot be read');
    await app.saveScreenshot('samples-preview');
    await app.clickButton('Add 3 samples');
    await expect(page.getByRole('dialog')).toHaveCount(0);
  });

  await test.step('results match the simulated composition', async () => {
    await app.clickButton('Classify 3 samples…');
    await page.getByRole('checkbox', { name: 'Find sequence variants (ASVs)' }).uncheck();
    await app.clickButton('Classify');
    await expect(page.getByRole('figure', { name: 'Composition by genus' })).toBeVisible();
    await expect(getClassifiedStatus()).toContainText('33.3% unclassified');
    await expect(page.getByRole('alert')).toContainText('The reference does not seem to fit water');
    await app.saveScreenshot('composition');
    await page.getByRole('tab', { name: 'Taxa' }).click();
    await app.selectOption('Sample', 'gut');
    await expect(getClassifiedStatus()).toContainText('10.0% unclassified');
    await expect(getTaxonRow('Bacteroides')).toContainText('60.0%');
    await expect(page.getByRole('figure', { name: 'Lineages in gut' })).toBeVisible();
    await app.saveScreenshot('taxa');
  });

  await test.step('the tree sorts and searches, and escapes markup in names', async () => {
    await app.selectOption('Sample', 'All samples');
    const phyla = page.locator('[role=row][aria-level="2"]');
    await page.getByRole('button', { name: 'Taxon', exact: true }).click();
    await expect(phyla.first()).toContainText('Bacillota');
    await page.getByRole('button', { name: 'Taxon', exact: true }).click();
    await expect(phyla.first()).toContainText('Bacteroidota');
    await page.getByLabel('Search for a taxon').fill('onerror');
    await expect(phyla).toHaveCount(1);
    await getTaxonRow(MARKUP).click();
    await expect(page.getByRole('dialog').getByRole('row', { name: /^soil/ })).toContainText('30.0%');
    await expect(page.locator('img[src=x]')).toHaveCount(0);
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog')).toHaveCount(0);
  });

  await test.step('figures save as PDF, SVG, PNG and TSV, at the chosen size', async () => {
    await page.getByRole('tab', { name: 'Composition' }).click();
    const readSavedFile = async (path: string) => {
      await expect.poll(() => existsSync(path)).toBe(true);
      return readFileSync(path);
    };
    const saveFigure = async (format: string) => {
      const path = await app.stubSaveDialog(`bars.${format}`);
      await app.clickMenuItem('Save', 'Save figure…');
      await page.getByRole('dialog').getByText(format.toUpperCase()).click();
      await app.clickButton('One column');
      await expect(page.getByText(/^\s*85 × \d+ mm/)).toBeVisible();
      await app.saveScreenshot('save-figure');
      await app.clickButton('Save…');
      await expect(page.getByRole('dialog')).toHaveCount(0);
      return readSavedFile(path);
    };
    const svg = String(await saveFigure('svg'));
    for (const text of ['&lt;img src=x', 'width="85mm"', 'data:font/woff2']) expect(svg).toContain(text);
    const png = await saveFigure('png');
    expect([png.readUInt32BE(16), Math.round(png.readUInt32BE(png.indexOf('pHYs') + 4) * 0.0254)]).toEqual([
      1004, 300,
    ]);
    const pdf = (await saveFigure('pdf')).toString('latin1');
    expect(pdf).toMatch(/\/FontName \/\w+\+Inter[^]*\/FontFile2/);
    expect(pdf.match(/\/MediaBox \[0 0 24[01]\./g)).toHaveLength(1);
    const tablePath = await app.stubSaveDialog('bars.tsv');
    await app.clickMenuItem('Save', 'Save its data as TSV…');
    expect(String(await readSavedFile(tablePath))).toMatch(/^Bacillus\t\S+\t0\t0.7\t0$/m);
  });

  await test.step('building a new version with the other method leaves existing results unchanged', async () => {
    await app.openScreen('Classifiers');
    await app.clickMenuItem('Actions for genes, PC-mer', 'Build a new version…');
    await page.getByText('CoMeta', { exact: true }).click();
    const forecast = page.getByRole('dialog').getByRole('status');
    await expect(forecast).toContainText(/\d+ MB of memory and .* of disk/);
    await app.clickButton('Build');
    await expect(page.getByRole('link', { name: 'genes, CoMeta v2' })).toBeVisible();
    await app.clickButton('Classify samples…');
    await expect(forecast).toContainText('Expect a few seconds');
    await app.saveScreenshot('classify');
    await page.getByRole('checkbox', { name: 'Find sequence variants (ASVs)' }).uncheck();
    await app.clickButton('Classify');
    await expect(page.getByText(/3 samples · CoMeta/)).toBeVisible();
    await expect(getClassifiedStatus()).toContainText('66.7% to genus');
  });

  await test.step('the threshold updates the counts without a rerun', async () => {
    const slider = page.getByRole('group', { name: 'Threshold' });
    const { width, height } = (await slider.locator('.n-slider').boundingBox())!;
    await slider.locator('.n-slider').click({ position: { x: width - 1, y: height / 2 } });
    await expect(slider).toContainText('100%');
    await expect(getClassifiedStatus()).not.toContainText('66.7% to genus');
    await page.getByRole('tab', { name: 'Read statistics' }).click();
    await expect(page.getByRole('tabpanel')).toContainText(/No match\s*200/);
    await app.clickButton(/Back to/);
    await expect(getClassifiedStatus()).toContainText('66.7% to genus');
    await app.saveScreenshot('read-statistics');
  });

  await test.step('the project is renamed, and reopens after a restart', async () => {
    await page.getByRole('button', { name: 'Actions for the project' }).press('Enter');
    await expect(page.getByRole('menuitem', { name: 'Rename…' })).toBeVisible();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await page.getByRole('textbox', { name: 'Name' }).fill('Habitats 2027');
    await app.clickButton('Rename');
    await expect(page).toHaveTitle('Habitats 2027 – Metamer');
    await app.quit();
    renameSync(reads, join(app.home, 'elsewhere'));
    await app.launch();
    page = app.page;
    await page.getByRole('button', { name: /^Habitats 2027/ }).click();
    await app.selectOption('Run', 'PC-mer');
    await page.getByRole('tab', { name: 'Run details' }).click();
    await expect(page.getByRole('tabpanel')).toContainText(/Classifier\s*genes, PC-mer\s*Method/);
  });

  await test.step('moved read files are relocated', async () => {
    await app.openScreen('Samples');
    await expect(page.getByRole('alert')).toContainText('6 files cannot be found');
    await app.stubOpenDialog(join(app.home, 'elsewhere'));
    await app.clickButton('Locate…');
    await expect(page.getByRole('alert')).toHaveCount(0);
  });

  await test.step('deletion asks for confirmation, lists dependent items and preserves the user’s files', async () => {
    const { directory } = (await app.invokeCommand('state')).project;
    writeFileSync(join(directory, 'notes.txt'), 'mine');
    await app.openScreen('Classifiers');
    await app.clickMenuItem('Actions for genes, PC-mer', 'Delete…');
    await expect(page.getByRole('dialog')).toContainText('3 samples, PC-mer');
    await app.saveScreenshot('delete');
    await app.clickButton('Delete');
    await expect(page.getByRole('link', { name: 'genes, PC-mer', exact: true })).toHaveCount(0);
    await app.clickMenuItem(/Actions for the project/, 'Delete…');
    await app.clickButton('Delete');
    await expect(page.getByText('Your projects will be listed here')).toBeVisible();
    expect(existsSync(join(directory, 'results'))).toBe(false);
    expect([join(directory, 'notes.txt'), reference, labels].every(existsSync)).toBe(true);
  });
});

test('the example completes after cancellation and restart, with no network request', async ({ app }) => {
  await app.page.getByRole('button', { name: 'Open the example' }).dblclick();
  const build = app.page.getByRole('group', { name: 'Build the example’s classifier' });
  await build.getByRole('button', { name: 'Cancel' }).click();
  await build.getByRole('button', { name: 'Restart' }).click();
  await expect(app.page.getByRole('figure', { name: 'Composition by genus' })).toBeVisible({
    timeout: 150_000,
  });
  await expect(app.page.getByRole('main')).toContainText('Simulated samples');
  await app.invokeCommand('closeProject');
  await app.page.getByRole('button', { name: 'Open the example' }).click();
  await expect(app.page.getByRole('figure', { name: 'Composition by genus' })).toBeVisible();
  expect((await app.invokeCommand('state')).recent).toHaveLength(1);
  await app.saveScreenshot('example');
  for (const link of await app.page.getByRole('navigation', { name: 'Screens' }).getByRole('link').all()) {
    await link.click();
    await expect(link).toHaveAttribute('aria-current', 'page');
  }
  await app.quit();

  const { constants, events } = JSON.parse(readFileSync(join(app.home, 'network.json'), 'utf8'));
  const eventNames = ['URL_REQUEST_START_JOB', 'TCP_CONNECT', 'UDP_CONNECT', 'HOST_RESOLVER_MANAGER_REQUEST'];
  const networkEventTypes = eventNames.map((kind) => constants.logEventTypes[kind]);
  expect(networkEventTypes).not.toContain(undefined);
  expect(events.filter(({ type }) => networkEventTypes.includes(type))).toEqual([]);
});

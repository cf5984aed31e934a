import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../worker/runtime/random.ts';
import { expect, test, type App } from './support/app.ts';

const HTML_INJECTION_NAME = '<img src=x onerror=alert(1)>';
const GENERA = ['Bacillus', 'Listeria', HTML_INJECTION_NAME, 'Ralstonia'];

/** Read count per genus, for each sample. */
const SAMPLES = {
  '=1+1': [60, 10, 20, 1],
  early2: [50, 14, 25, 0],
  early3: [70, 6, 15, 2],
  late1: [10, 60, 20, 1],
  late2: [14, 50, 30, 0],
  late3: [6, 70, 10, 1],
  blank: [1, 0, 0, 12],
};

/** A project with two runs on the same samples. */
async function createProjectWithRuns(app: App) {
  const random = new Random(1);
  const genomes = GENERA.map(() => Array.from({ length: 20_000 }, () => 'ACGT'[random.nextInt(4)]).join(''));
  const writeDataFile = (name: string, text: string) => {
    writeFileSync(join(app.home, 'data', name), text);
    return join(app.home, 'data', name);
  };
  mkdirSync(join(app.home, 'data'));
  const samples = Object.entries(SAMPLES).map(([name, counts], index) => {
    const reads = counts.flatMap((count, genus) =>
      Array.from(
        { length: count },
        (_, read) =>
          `@r${genus}.${read}\n${genomes[genus].substr((7300 * read) % 19_900, 100)}\n+\n${'I'.repeat(100)}\n`,
      ),
    );
    return { name, lanes: [[writeDataFile(`s${index}.fastq`, reads.join(''))]] };
  });
  await app.createProject('Mice');
  for (const [name, genera] of Object.entries({ Old: GENERA.with(1, 'Brochothrix'), New: GENERA })) {
    const records = genera.map(
      (genus, index) => `>g${index} d__Bacteria;p__P${index >> 1};g__${genus}\n${genomes[index]}\n`,
    );
    const reference = [writeDataFile(`${name}.fasta`, records.join(''))];
    await app.allowPaths(...reference);
    const classifier = await app.createItem(
      'build',
      { method: 'cometa', reference, threads: 1 },
      { kind: 'classifier', name },
    );
    await app.allowPaths(...samples.flatMap(({ lanes }) => lanes[0]));
    await app.createItem(
      'classify',
      { with: classifier.directory, samples, threads: 1 },
      { kind: 'run', name, uses: [classifier.id] },
    );
  }
  return writeDataFile(
    'design.csv',
    'Mouse study\nsample;time\n=1+1;Early\nearly2;Early\nearly3;Early\nLate1;Late\nlate2;Late\nlost;Late\n',
  );
}

test('a study goes from metadata to figures, reads and a report', async ({ app }) => {
  const { page } = app;
  const design = await createProjectWithRuns(app);
  const openTab = (name: string) => page.getByRole('tab', { name, exact: true }).click();
  const clickMenuItem = (name: string) => page.getByRole('menuitem', { name }).click();
  const expectSaved = (path: string) => expect(page.getByTitle(path, { exact: true })).toBeVisible();
  await app.openScreen('Study');

  await test.step('metadata is read, completed by hand, and what does not match is listed', async () => {
    await app.clickButton('Metadata and controls…');
    await app.stubOpenDialog(design);
    await app.clickButton('Read a table…');
    await expect(page.getByText('Metadata rows with no sample: lost.')).toBeVisible();
    await expect(page.getByText('Samples with no metadata: blank, late3.')).toBeVisible();
    await page.getByLabel('time of late3').fill('Late');
    await page.getByLabel('blank is a negative control').click();
    await app.saveScreenshot('study-metadata');
    await app.clickButton('Close');
  });

  await test.step('the figures group the samples, and a tooltip shows a name as text', async () => {
    await expect(page.getByText(/Likely contaminants.*Ralstonia/)).toBeVisible();
    await openTab('Heatmap');
    const canvas = page.getByRole('figure', { name: 'Heatmap by genus' }).locator('canvas').last();
    await canvas.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await canvas.boundingBox();
    const tooltip = page.getByRole('figure').getByText(HTML_INJECTION_NAME);
    // The cell's position depends on the labels' sizes, so the pointer scans the figure for it.
    for (let step = 0; step < 200 && !(await tooltip.isVisible()); step++) {
      await page.mouse.move(
        x + (0.25 + 0.08 * Math.floor(step / 25)) * width,
        y + ((step % 25) * height) / 25,
      );
      await page.waitForTimeout(60);
    }
    await expect(tooltip).toBeVisible();
    expect(await page.locator('img[src=x]').count()).toBe(0);
    await page.mouse.down();
    await page.mouse.up();
    await expect(page.locator('.n-drawer-header')).toContainText(HTML_INJECTION_NAME);
    await page.keyboard.press('Escape');
    await openTab('Sankey');
    await expect(page.getByRole('figure', { name: 'Sankey of =1+1' })).toBeVisible();
    await openTab('Diversity');
    await expect(page.getByRole('figure')).toHaveCount(4);
    await openTab('PCoA');
    await expect(page.getByRole('row', { name: /^Bray-Curtis PERMANOVA time 6 / })).toBeVisible();
    await openTab('Two runs');
    await expect(page.getByRole('row', { name: 'Listeria Brochothrix 210' })).toBeVisible();
  });

  await test.step('a count opens as many reads, which are saved with their qualities from a file that has moved', async () => {
    renameSync(join(app.home, 'data'), join(app.home, 'moved'));
    await openTab('Table');
    await page.getByRole('tabpanel').getByText('early3').click();
    await expect(page.locator('td[data-col-key="taxon"]').first()).toHaveText('Bacillus');
    await app.saveScreenshot('study-table');
    await page
      .getByRole('row', { name: /^Bacillus/ })
      .getByRole('button', { name: '60', exact: true })
      .click();
    await expect(page.getByRole('heading', { name: '60 reads' })).toBeVisible();
    await app.stubOpenDialog(join(app.home, 'moved'));
    await app.clickButton('Locate…');
    await expect(page.getByText('1 file cannot be found')).toBeHidden();
    await page.getByRole('dialog').locator('.n-data-table-expand-trigger').first().click();
    await expect(page.getByText(/^[ACGT]{100}$/)).toBeVisible();
    const directory = await app.stubSaveDialog('Bacillus');
    await app.clickButton('Save reads');
    await clickMenuItem('Of this sample…');
    await expectSaved(directory);
    await app.saveScreenshot('study-reads');
    expect(readdirSync(directory)).toEqual(['=1+1.Bacillus.fastq']);
    expect(readFileSync(join(directory, '=1+1.Bacillus.fastq'), 'utf8').match(/^I{100}$/gm)).toHaveLength(60);
    await app.clickButton('Close');
  });

  await app.openScreen('Report');
  await test.step('the report is saved as HTML and PDF', async () => {
    const html = await app.stubSaveDialog('report.html');
    await app.clickButton('Save as HTML…');
    await expectSaved(html);
    expect(readFileSync(html, 'utf8')).toMatch(/<h1>Mice<[^]*1 likely contaminant[^]*PERMANOVA by time/);
    const pdf = await app.stubSaveDialog('report.pdf');
    await app.clickButton('Save as PDF…');
    await expectSaved(pdf);
    expect(readFileSync(pdf, 'latin1')).toMatch(/^%PDF/);
    await app.saveScreenshot('report');
  });

  await test.step('exported Kraken reports are imported as a run with the same counts', async () => {
    await openTab('Tables and other tools');
    const reports = await app.stubSaveDialog('reports');
    await page.getByRole('group', { name: 'Kraken report' }).getByRole('button').click();
    await expectSaved(reports);
    await app.saveScreenshot('report-formats');
    const { colours } = (await app.invokeCommand('state')).project.documents;
    expect(colours.map(({ lineage }) => lineage.split(';').at(-1))).toContain('Bacillus');
    await app.openScreen('Results');
    await app.stubOpenDialog(...readdirSync(reports).map((name) => join(reports, name)));
    await app.clickButton('Import');
    await page.getByRole('button', { name: 'Import reports…' }).click();
    await expect(page.getByText('7 samples · Kraken report')).toBeVisible();
    await app.openScreen('Study');
    await openTab('Table');
    await expect(page.getByRole('row', { name: /^Bacillus 1 60 50 70/ })).toBeVisible();
  });
});

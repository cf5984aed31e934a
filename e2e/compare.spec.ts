import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../worker/runtime/random.ts';
import { expect, test } from './support/app.ts';

/** Writes five genera in two families. The first id is HTML, to check that it is escaped. */
function writeGenes(directory: string) {
  const random = new Random(1);
  const mutateSequence = (dna: string, rate: number) =>
    dna.replace(/./g, (base) => (random.nextFloat() < rate ? 'ACGT'[random.nextInt(4)] : base));
  const ancestor = mutateSequence('A'.repeat(600), 1);
  const genera = Array.from({ length: 5 }, () => mutateSequence(ancestor, 0.06));
  const records = Array.from({ length: 30 }, (_, i) => {
    const family = i % 5 < 3 ? 'Alphaceae' : 'Betaceae';
    return `>${i ? `gene${i}` : '<i>gene0</i>'};tax=f:${family},g:Genus${i % 5};\n${mutateSequence(genera[i % 5], 0.12 * random.nextFloat())}\n`;
  });
  const path = join(directory, 'genes.fasta');
  writeFileSync(path, records.join(''));
  return path;
}

test('a file is compared, explored and exported, and then a clade of a reference', async ({ app }) => {
  const { page } = app;
  const genes = writeGenes(app.home);
  const openTab = (name: string) => page.getByRole('tab', { name }).click();
  const selectOption = (name: string) =>
    page.getByRole('radiogroup').getByText(name, { exact: true }).last().click();
  const getFigure = (name: string) => page.getByRole('figure', { name });
  await app.createProject();
  await app.openScreen('Compare');
  await app.clickButton('New comparison…');
  await app.stubOpenDialog(genes);
  await app.clickButton('Add files…');
  await expect(page.getByText('Aligning every pair takes about')).toBeVisible();
  await app.saveScreenshot('compare-new');
  await app.clickButton('Compare');

  const summary = page.getByRole('table', { name: 'AUC and correlation' });
  await expect(summary.getByRole('row', { name: /^AUC Smith-Waterman \d+\.\d\d$/ })).toBeVisible();
  await expect(getFigure('Telling genus by distance')).toBeVisible();
  await app.saveScreenshot('compare-summary');
  await app.selectOption('Rank', 'family');
  await expect(getFigure('Telling family by distance')).toBeVisible();
  await app.selectOption('Rank', 'genus');

  await openTab('Against alignment');
  const scatter = getFigure('PC-mer against Smith-Waterman');
  await expect(scatter).toContainText(/All 435 pairs. Pearson 0.\d+, Spearman 0.\d+/);
  await app.saveScreenshot('compare-scatter');
  // The points lie along the diagonal, so clicking down a vertical line hits one.
  const plot = scatter.locator('canvas').first();
  const { x, y, width, height } = await plot.boundingBox();
  for (
    let offsetY = 0.2 * height;
    offsetY < height && !(await page.getByRole('dialog').count());
    offsetY += 4
  ) {
    await page.mouse.click(x + 0.6 * width, y + offsetY);
  }
  await expect(page.getByRole('dialog', { name: 'Alignment' })).toContainText(/Identity\s*\d+\.\d%[^]*\|{5}/);
  await app.saveScreenshot('compare-alignment');
  await app.clickButton('Close');

  await openTab('PCA');
  await app.saveScreenshot('compare-pca');
  await selectOption('3D');
  const pcaFigure = getFigure('Principal components of PC-mer');
  await expect(pcaFigure).toContainText('These 3 components hold');
  const captureCanvas = () =>
    pcaFigure
      .locator('canvas')
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  const before = await captureCanvas();
  await pcaFigure.hover({ position: { x: 60, y: 120 } });
  await page.mouse.down();
  await pcaFigure.hover({ position: { x: 130, y: 130 } });
  await page.mouse.up();
  await expect.poll(captureCanvas).not.toBe(before);
  await app.saveScreenshot('compare-pca-3d');

  await openTab('Heatmap and tree');
  await selectOption('Neighbour joining');
  await app.saveScreenshot('compare-heatmap');
  // Several canvases would mean progressive rendering, which fails if the user leaves the tab.
  await expect(getFigure('PC-mer distance and tree').locator('canvas')).toHaveCount(1);
  await getFigure('PC-mer distance and tree (Neighbour joining)').click();
  await expect(page.getByRole('table', { name: 'Nearest sequences' }).getByRole('row')).toHaveCount(21);
  await expect(getFigure('PC-mer vectors of')).toBeVisible();
  await app.saveScreenshot('compare-sequence');

  await app.clickButton('Export…');
  const tree = await app.stubSaveDialog('tree.nwk');
  await app.clickButton('UPGMA tree (Newick)…');
  await expect(page.getByText('Saved tree.nwk.')).toBeVisible();
  expect(readFileSync(tree, 'utf8').match(/gene\d+/g)).toHaveLength(30);
  await app.clickButton('Close');
  await expect(page.locator('i', { hasText: 'gene0' })).toHaveCount(0);

  await app.addReference('Genes', [genes]);
  await app.clickButton('New comparison…');
  await app.selectOption('Compare from', 'Reference: Genes');
  await app.selectOption('Clade', 'Genus3 (genus, 6 sequences)');
  await app.clickButton('Compare');
  await expect(page.getByText('There is no AUC, because the sequences have a single label')).toBeVisible();
  await page.getByText('With my other comparisons').click();
  await expect(summary.getByRole('columnheader')).toHaveCount(4);
  await app.saveScreenshot('compare-one-label');
});

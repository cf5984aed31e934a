import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../worker/runtime/random.ts';
import { expect, test } from './support/app.ts';

test('a CoMeta classifier shows its groups and sizes, and a result its verdicts and evidence', async ({
  app,
}) => {
  const { page } = app;
  const random = new Random(1);
  const randomBase = () => 'ACGT'[random.nextInt(4)];
  const generateGenome = () => Array.from({ length: 40_000 }, randomBase).join('');
  const mutateSequence = (dna, rate) =>
    dna.replace(/./g, (originalBase) => (random.nextFloat() < rate ? randomBase() : originalBase));
  const [coli, anthracis, gonorrhoeae, host] = Array.from({ length: 4 }, generateGenome);
  const genomes = {
    'g__Escherichia;s__Escherichia coli': coli,
    'g__Escherichia;s__Escherichia fergusonii': mutateSequence(coli, 0.06),
    'g__Bacillus;s__Bacillus anthracis': anthracis,
    'g__Neisseria;s__Neisseria gonorrhoeae': gonorrhoeae,
  };
  const reads = Array.from({ length: 200 }, (_, i) =>
    i < 150 ? mutateSequence(coli.slice(250 * i, 250 * i + 150), 0.02) : anthracis.slice(i, i + 150),
  );
  const relative = mutateSequence(gonorrhoeae, 0.08);
  for (let i = 0; i < 900; i++) {
    const start = random.nextInt(39_850);
    reads.push((i < 600 ? relative : host).slice(start, start + 150));
  }
  const [reference, hostReference, sample] = ['genomes.fasta', 'host.fasta', 'swab.fasta'].map((name) =>
    join(app.home, name),
  );
  writeFileSync(
    reference,
    Object.entries(genomes)
      .map(([lineage, dna], i) => `>${i} d__Bacteria;${lineage}\n${dna}\n`)
      .join(''),
  );
  writeFileSync(sample, reads.map((dna, i) => `>read${i}\n${dna}\n`).join(''));
  writeFileSync(hostReference, `>1\n${host}\n`);
  await app.createProject();
  await app.allowPaths(reference, hostReference, sample);
  await app.createItem(
    'build',
    { reference: [hostReference], labelBy: 'file' },
    { kind: 'classifier', name: 'Mouse' },
  );
  await app.createItem('build', { reference: [reference] }, { kind: 'classifier', name: 'Genomes' });

  await app.openScreen('Classifiers');
  await page.getByText('Genomes', { exact: true }).first().click();
  await page.getByRole('tab', { name: 'Groups and size' }).click();
  await expect(page.getByRole('row', { name: /^Bacillus/ })).toContainText('39,977');
  await app.clickButton('Measure k = 15 to 30');
  await expect(page.getByRole('button', { name: 'Measure k = 15 to 30' })).toBeHidden({ timeout: 60_000 });
  await page.getByText('Size against k').scrollIntoViewIfNeeded();
  await app.saveScreenshot('cometa-groups');

  await app.invokeCommand('addSamples', { samples: [{ name: 'Swab', lanes: [[sample]] }] });
  await app.openScreen('Samples');
  await app.clickButton(/^Classify/);
  await app.selectOption('Remove host reads with', 'Mouse');
  await app.saveScreenshot('cometa-host');
  await app.clickButton('Classify');
  await expect(page.getByText(/reads of Bacillus anthracis all match one short stretch/)).toBeVisible({
    timeout: 60_000,
  });
  await expect(page.getByText('27.3% of the reads are the host’s.')).toBeVisible();
  await expect(page.getByRole('row', { name: /^Escherichia coli/ })).toContainText('Present');
  await expect(page.getByRole('row', { name: /^Bacillus/ })).toHaveCount(0);
  await page.getByRole('checkbox', { name: /unsupported species/ }).click();
  await expect(page.getByRole('row', { name: /^Bacillus/ })).toContainText('Unsupported');
  await app.selectOption('Abundance', 'Cells');
  await expect(page.getByRole('columnheader', { name: 'Abundance (cells)' })).toBeVisible();
  await app.saveScreenshot('cometa-species');

  await page.getByRole('button', { name: 'Neisseria sp., closest to N. gonorrhoeae' }).click();
  await expect(page.getByText(/^A relative of Neisseria gonorrhoeae/)).toBeVisible();
  await expect(page.getByText('Coverage of Neisseria gonorrhoeae')).toBeVisible();
  await app.saveScreenshot('cometa-verdict');
  await page.keyboard.press('Escape');

  await page.getByRole('tab', { name: 'Composition' }).click();
  await expect(page.getByText(/percentage of cells of detected organisms/)).toBeVisible();
  await app.saveScreenshot('cometa-cells');
  await page.getByRole('tab', { name: 'Evidence' }).click();
  await page.getByRole('button', { name: 'Escherichia', exact: true }).click();
  await page.getByRole('dialog').getByRole('tab', { name: 'Evidence' }).click();
  await expect(
    page.getByRole('img', { name: /^Escherichia.* matches \d+ of 150 bases/ }).first(),
  ).toBeVisible();
  await expect(page.getByRole('img', { name: /^Escherichia fergusonii matches/ }).first()).toBeVisible();
  await app.saveScreenshot('cometa-taxon');
});

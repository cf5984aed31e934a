/** Follows the two tutorials. `npm run screenshots` generates their images with these tests. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateDna, mutate } from '../test/support/dna.ts';
import { Random } from '../worker/runtime/random.ts';
import { expect, ROOT, test } from './support/app.ts';

async function captureStep(name: string, expectedLocator) {
  await expect(expectedLocator).toBeVisible({ timeout: 100_000 });
  if (!process.env.TUTORIAL_PICTURES) return;
  const page = expectedLocator.page();
  await page.mouse.move(0, 0);
  await page.waitForTimeout(1500);
  await page.screenshot({ path: join(ROOT, 'docs/images', `${name}.png`) });
}

test('the amplicon tutorial’s steps work on the example, and Help shows its pages', async ({ app }) => {
  const { page } = app;
  const openTab = (name: string) => page.getByRole('tab', { name, exact: true }).click();
  await page.getByRole('button', { name: 'Open the example' }).click();
  await captureStep('composition', page.getByRole('figure', { name: 'Composition by genus' }));
  await app.openScreen('Overview');
  await expect(page.getByText(/Composition differs/)).toBeVisible();
  await captureStep('overview', page.getByText(/taxa differ/));

  await app.openScreen('Results');
  await openTab('Read QC');
  await openTab('Taxa');
  await app.selectOption('Sample', 'simulated-gut-1');
  await captureStep('taxa', page.getByRole('figure', { name: 'Lineages in simulated-gut-1' }));
  await page.getByLabel('Search for a taxon').fill('Coriobacteriaceae');
  // Its direct and clade read counts are equal.
  await expect(page.getByRole('row').last()).toHaveText(/Coriobacteriaceae\s*family\s*(\d+)\s*\1/, {
    timeout: 5000,
  });

  await app.openScreen('Classifiers');
  await page.getByText('Example 16S, PC-mer', { exact: true }).first().click();
  await openTab('Report card');
  await captureStep('report-card', page.getByRole('row', { name: /^genus/ }));

  await app.openScreen('Study');
  await openTab('PCoA');
  await captureStep('ordination', page.getByRole('figure', { name: /PCoA|Principal/ }));

  await page.getByRole('link', { name: 'Help' }).click();
  const article = page.getByRole('article');
  await app.saveScreenshot('help');
  for (const link of await page.getByRole('navigation', { name: 'Manual' }).getByRole('link').all()) {
    await link.click();
    await expect(link).toHaveAttribute('aria-current', 'page');
    await expect(article.getByRole('heading', { level: 1 })).toBeVisible({ timeout: 5000 });
    for (const image of await article.getByRole('img').all())
      await expect(image).not.toHaveJSProperty('naturalWidth', 0);
  }

  const { directory } = (await app.invokeCommand('state')).project.items.find(({ job }) => job === 'example');
  await app.invokeCommand('closeProject');
  await expect(page.getByRole('button', { name: 'Analyse a sequencing run' })).toBeVisible();
  await app.dropFiles(...['reads', 'metadata.tsv', 'reference.fasta'].map((name) => join(directory, name)));
  await expect(page.getByRole('main')).toContainText('short amplicon reads of the 16S rRNA gene');
  await expect(page.getByRole('list', { name: 'Steps' })).toContainText(/Build from reference.*habitat/);
  await captureStep('plan', page.getByRole('button', { name: 'Run the analysis', disabled: false }));
});

test('the pathogen tutorial’s steps tell a present species from an absent one’s relative', async ({
  app,
}) => {
  const { page } = app;
  const random = new Random(3);
  const [aureus, gonorrhoeae] = [generateDna(random, 60_000), generateDna(random, 40_000)];
  const genomes = {
    'g__Staphylococcus;s__Staphylococcus aureus': aureus,
    'g__Staphylococcus;s__Staphylococcus argenteus': mutate(random, aureus, 0.1),
    'g__Neisseria;s__Neisseria gonorrhoeae': gonorrhoeae,
  };
  const sources = [mutate(random, aureus, 0.005), mutate(random, gonorrhoeae, 0.06)];
  const reads = Array.from({ length: 2000 }, (_, index) => {
    const start = random.nextInt(sources[index % 2].length - 150);
    return `@r${index}\n${sources[index % 2].slice(start, start + 150)}\n+\n${'I'.repeat(150)}\n`;
  });
  const [sample, reference] = ['simulated-swab.fastq', 'panel.fasta'].map((name) => join(app.home, name));
  writeFileSync(sample, reads.join(''));
  const records = Object.entries(genomes).map(
    ([lineage, dna], index) => `>g${index} d__Bacteria;${lineage}\n${dna}\n`,
  );
  writeFileSync(reference, records.join(''));

  await expect(page.getByRole('button', { name: 'Analyse a sequencing run' })).toBeVisible();
  await app.dropFiles(sample, reference);
  await expect(page.getByRole('main')).toContainText('Recognised short shotgun reads');
  await app.invokeCommand('renameProject', {
    directory: (await app.invokeCommand('state')).project.directory,
    name: 'Swab',
  });
  await captureStep('pathogen-plan', page.getByRole('button', { name: 'Run the analysis', disabled: false }));
  await app.clickButton('Run the analysis');
  const organisms = page.getByRole('table', { name: 'Detected organisms' });
  await expect(organisms).toContainText(
    /closest to N\. gonorrhoeae\s*Related.*Staphylococcus aureus\s*Present/,
  );
  await expect(organisms).not.toContainText('argenteus');
  await captureStep('pathogen-overview', page.getByRole('figure').first());
  await organisms.getByRole('link', { name: 'Staphylococcus aureus' }).click();
  await captureStep(
    'pathogen-verdict',
    page.getByRole('dialog').getByText(/Staphylococcus aureus is present/),
  );
});

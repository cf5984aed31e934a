import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CASES, CASES_DIRECTORY } from '../test/io/cases.ts';
import { expect, test } from './support/app.ts';
import { isPlaceholder } from '../worker/taxonomy/placeholders.ts';

test('the preview accepts or rejects each case in ../shared', async ({ app }) => {
  test.skip(CASES.length === 0, '../shared is absent');
  await app.createProject();
  await app.allowPaths(CASES_DIRECTORY);
  const runPreview = async (params: object) =>
    (
      await app.invokeCommand('runJob', {
        id: crypto.randomUUID(),
        kind: 'inspect',
        params,
        title: 'Preview',
      })
    ).outcome;

  const readCases = CASES.filter(({ name }) => !name.startsWith('references/'));
  const { samples } = await runPreview({ files: readCases.flatMap(({ files }) => files), as: 'reads' });
  for (const { name, files, records, errorPhrases } of readCases) {
    const sample = samples.find(({ lanes }) => String(lanes) === String(files));
    for (const phrase of errorPhrases ?? []) expect(sample.failure.message, name).toContain(phrase);
    const bases = records?.reduce((sum, { sequence, mate = '' }) => sum + sequence.length + mate.length, 0);
    if (records) expect(sample, name).toMatchObject({ reads: records.length, bases });
  }

  for (const { name, files, ranks, records, errorPhrases } of CASES.filter(
    (testCase) => !readCases.includes(testCase),
  )) {
    const result = await runPreview({ files, ranks, as: 'reference' }).catch((error) => ({
      refusal: error.message,
    }));
    for (const phrase of errorPhrases ?? []) expect(result.refusal, name).toContain(phrase);
    if (!records) continue;
    expect([result.refusal, result.sequences], name).toEqual([undefined, records.length]);
    // The preview shows the lineages that a classifier gets, which have no placeholders.
    const lineages = records.map(({ lineage }) =>
      lineage.filter(([, taxon], level) => !isPlaceholder(taxon, lineage[level - 1]?.[1] ?? '', result.kind)),
    );
    expect(lineages, name).toEqual(expect.arrayContaining(result.examples.map(({ lineage }) => lineage)));
    expect(result.examples[0].lineage, name).toEqual(lineages[0]);
  }
});

test('unlabelled sequences are grouped by header fields, or by directory under a custom rank name', async ({
  app,
}) => {
  const { page } = app;
  const genomes = join(app.home, 'genomes');
  for (const species of ['Vibrio cholerae', 'Vibrio mimicus', 'Escherichia coli']) {
    mkdirSync(join(genomes, species), { recursive: true });
    writeFileSync(
      join(genomes, species, 'a.fasta'),
      `>${species.length} ${species}\n${'ACGTTGCA'.repeat(40)}\n`,
    );
  }
  const previewPanel = page.getByLabel('What Metamer understood');
  await app.createProject();
  await app.stubOpenDialog(genomes);
  await app.clickButton('Choose a directory…');
  await app.clickButton('Or use the words of their headers as taxa…');
  await app.clickButton('Use these');
  await expect(previewPanel).toContainText(/level 1\s*2\s*level 2\s*3/);
  await app.selectOption('Group the sequences by', 'One group for each folder');
  await page.getByLabel('Rank of the groups').fill('species');
  await page.keyboard.press('Enter');
  await expect(previewPanel).toContainText(/Sequences\s*3\s*species\s*3/);
});

import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, globSync, readFileSync, renameSync, statfsSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeCommunity } from '../test/support/community.ts';
import { getLaunchArguments, ELECTRON, expect, test } from './support/app.ts';

test('a job survives a renderer reload, prompts before quitting, and restarts after SIGKILL', async ({
  app,
}) => {
  const { reference, labels, samples } = writeCommunity(join(app.home, 'data'), 2);
  const directory = await app.createProject();
  await app.allowPaths(join(app.home, 'data'));
  const params = { method: 'cometa', reference: [reference], taxonomy: [labels] };
  const classifier = await app.createItem('build', params, { kind: 'classifier', name: 'Genes' });

  // Concatenated gzip members make a sample that takes far longer to classify than this test runs.
  const smallContent = readFileSync(samples[1].lanes[0][0]);
  const largePath = join(app.home, 'data', 'large.fastq.gz');
  writeFileSync(largePath, Buffer.concat(Array(2000).fill(smallContent)));
  const longSample = { name: 'large', lanes: Array(500).fill([largePath]) };
  app.classify(classifier, [samples[0], longSample]).catch(() => {});
  const finishedCallsPath = join(directory, 'results', 'Run', 'gut', 'calls.bin');
  await expect.poll(() => existsSync(finishedCallsPath)).toBe(true);
  const modifiedTime = statSync(finishedCallsPath).mtimeMs;

  await test.step('a reload', async () => {
    await app.page.reload();
    await app.openScreen('Jobs');
    await expect(app.page.getByRole('group', { name: 'Run' })).toContainText(/Running.*large/);
    await app.saveScreenshot('jobs');
  });

  await test.step('its classifier cannot be deleted', async () => {
    await expect(app.invokeCommand('deleteItems', { ids: [classifier.id] })).rejects.toThrow('is using this');
  });

  await test.step('quitting asks first', async () => {
    await app.stubMessageBox(0);
    await app.electron.evaluate(({ app }) => app.quit());
    await expect
      .poll(() => app.electron.evaluate(() => globalThis.questions))
      .toEqual(['A job is still running. Stop it?']);
    expect((await app.invokeCommand('state')).project.jobs[0].state).toBe('running');
  });

  await test.step('a second instance exits', () => {
    expect(spawnSync(ELECTRON, getLaunchArguments(app.home), { timeout: 60_000 }).status).toBe(0);
  });

  await test.step('a renderer crash', async () => {
    const text = await app.electron.evaluate(async ({ BrowserWindow }) => {
      const [{ webContents }] = BrowserWindow.getAllWindows();
      const reloaded = new Promise((resolve) => webContents.once('did-finish-load', resolve));
      process.kill(webContents.getOSProcessId(), 'SIGKILL');
      await reloaded;
      return webContents.executeJavaScript(`new Promise((resolve) => setInterval(() => {
        if (document.querySelector('main [role=group]')) resolve(document.body.innerText);
      }, 50))`);
    });
    expect(text).toContain('Running');
  });

  await test.step('a kill, and a move of the project', async () => {
    const closed = app.electron.waitForEvent('close');
    app.electron.process().kill('SIGKILL');
    await closed;
    const movedDirectory = join(app.home, 'Étude 研究 2');
    renameSync(directory, movedDirectory);
    const listPartialFiles = () => globSync('results/*/.metamer-partial-*', { cwd: movedDirectory });
    expect(listPartialFiles()).not.toEqual([]);
    writeFileSync(largePath, smallContent);

    await app.launch();
    await expect(app.page.getByText('Moved or deleted')).toBeVisible();
    await app.stubOpenDialog(movedDirectory);
    await app.clickButton(/Open a project/);
    await app.openScreen('Results');
    await expect(app.page.getByRole('group', { name: 'Run' })).toContainText('Interrupted');
    expect(listPartialFiles()).toEqual([]);
    await app.saveScreenshot('interrupted');
    await app.clickButton('Resume');
    await expect(app.page.getByText(/2 samples · CoMeta/)).toBeVisible();
    expect(statSync(finishedCallsPath.replace(directory, movedDirectory)).mtimeMs).toBe(modifiedTime);
  });
});

test('the renderer cannot access Node, the network, or a file that the user did not select', async ({
  app,
}) => {
  const { page } = app;
  const directory = await app.createProject();
  const secret = join(app.home, 'private.fasta');
  writeFileSync(secret, '>private\nACGTACGTACGTAAACCCGGGTTT\n');

  const globals = await page.evaluate(() =>
    ['require', 'process', 'Buffer', 'module'].filter((name) => name in window),
  );
  expect(globals).toEqual([]);

  const inspectFile = (file: string) =>
    app.invokeCommand('runJob', { id: crypto.randomUUID(), kind: 'inspect', params: { files: [file] } });
  for (const attempt of [
    () => inspectFile(secret),
    () => inspectFile(`${directory}/../../private.fasta`),
    () => app.invokeCommand('query', { name: 'locate.missing', params: { paths: [secret] } }),
    () => app.invokeCommand('addSamples', { samples: [{ name: 'a', lanes: [[secret]] }] }),
    () =>
      app.invokeCommand('saveTable', {
        path: join(directory, 'project.sqlite'),
        rows: [],
      }),
  ]) {
    await expect(attempt()).rejects.toThrow('was not selected in a dialog');
  }
  await expect(app.invokeCommand('deleteProject', { directory: app.home })).rejects.toThrow(
    'not in the list of recent',
  );
  expect(await page.evaluate((path) => window.metamer.accept([new File([], path)]), secret)).toEqual([]);

  await app.allowPaths(secret);
  expect((await inspectFile(secret)).outcome.samples[0].reads).toBe(1);
  await expect(app.invokeCommand('saveTable', { path: secret, rows: [] })).rejects.toThrow(
    'was not selected in a dialog',
  );

  let requestCount = 0;
  const server = createServer((_, response) => response.end(String(++requestCount))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const localUrl = `http://127.0.0.1:${server.address().port}/`;
  const outcomes = await page.evaluate(
    async (urls) => {
      const results = await Promise.allSettled(urls.map((url) => fetch(url, { mode: 'no-cors' })));
      return [...results.map(({ status }) => status), window.open(urls[0])];
    },
    [localUrl, pathToFileURL(secret).href],
  );
  server.close();
  expect(outcomes).toEqual(['rejected', 'rejected', null]);
  expect(requestCount).toBe(0);
  expect(app.errors.splice(0).join()).toContain('Content Security Policy');
});

test('a failure names its cause, and its details and the log hold no sequence', async ({ app }) => {
  const sequence = 'ACGTTGCAAGGCTTAACCGGATAT';
  const file = join(app.home, 'bad.fastq');
  writeFileSync(file, `@${sequence}\n${sequence}\n+\nIII\n`);
  await app.createProject();
  await expect(app.page.getByText('Start with a reference')).toBeVisible();
  await app.dropFiles(file);
  await expect(app.page.getByRole('alert')).toContainText(/bad.fastq, record 1/);
  await app.clickButton('Copy details');
  await expect(app.page.getByRole('button', { name: 'Copied' })).toBeVisible();
  const clipboardText = await app.electron.evaluate(({ clipboard }) => clipboard.readText());
  for (const text of [
    clipboardText,
    readFileSync(join(app.home, 'user-data', 'logs', 'metamer.log'), 'utf8'),
  ]) {
    expect(text).toContain('bad.fastq, record 1');
    expect(text).not.toContain(sequence);
  }
});

test('settings and window size persist, and menu actions reach the renderer', async ({ app }) => {
  await expect(app.page.getByText('Recent projects')).toBeVisible();
  await app.electron.evaluate(({ Menu, BrowserWindow }) => {
    BrowserWindow.getAllWindows()[0].setSize(1111, 666);
    const entries = Menu.getApplicationMenu().items.flatMap(({ submenu }) => submenu.items);
    entries.find(({ label }) => label === 'Settings…').click();
  });
  await app.selectOption('Appearance', 'Dark');
  await app.page.getByLabel('Memory').fill('lots');
  await expect(app.page.getByRole('dialog')).toContainText('give a size with its unit');
  await app.page.getByLabel('Memory').fill('1G');
  await app.clickButton('Save');
  await expect(app.page.locator('body')).toHaveCSS('background-color', 'rgb(18, 23, 30)');
  await app.quit();
  expect(JSON.parse(readFileSync(join(app.home, 'user-data', 'preferences.json'), 'utf8'))).toMatchObject({
    settings: { theme: 'dark', memory: '1G' },
    window: { width: 1111, height: 666 },
  });
});

test('a build that exceeds the disk space or memory budget is rejected in its dialog', async ({ app }) => {
  await app.createProject();
  const { starterFile, project } = await app.invokeCommand('state');
  const { bavail, bsize } = statfsSync(project.directory);
  const lengths = { shortest: 1, mean: 1, longest: 1 };
  const summary = {
    kind: 'genomes',
    dialects: [],
    sequences: 1,
    bases: bavail * bsize,
    lengths,
    ranks: [],
    unlabelled: { count: 0 },
  };
  await app.invokeCommand('addReference', { name: 'Vast', params: { reference: [starterFile] }, summary });
  await app.clickButton('Build a classifier…');
  for (const [memory, cause] of [
    ['1M', /memory/i],
    ['100T', /disk has only/],
  ]) {
    await app.invokeCommand('saveSettings', { memory });
    await expect(app.page.getByRole('alert')).toContainText(cause);
    await expect(app.page.getByRole('button', { name: 'Build', exact: true })).toBeDisabled();
  }
});

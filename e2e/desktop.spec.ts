/** Desktop integration and main process behaviour while a job runs. */
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeCommunity } from '../test/support/community.ts';
import { ELECTRON, expect, test, type App } from './support/app.ts';

/**
 * Starts a run that would outlast the test. `shrinkInput` replaces its input so that the remainder finishes
 * quickly.
 */
async function startLongRun(app: App) {
  const { reference, labels, samples } = writeCommunity(join(app.home, 'data'), 2);
  const directory = await app.createProject();
  await app.allowPaths(join(app.home, 'data'));
  const params = { method: 'cometa', reference: [reference], taxonomy: [labels], calibrate: false };
  const classifier = await app.createItem('build', params, { kind: 'classifier', name: 'Genes' });
  const smallContent = readFileSync(samples[1].lanes[0][0]);
  const largePath = join(app.home, 'data', 'large.fastq.gz');
  writeFileSync(largePath, Buffer.concat(Array(2000).fill(smallContent)));
  await app.electron.evaluate(() => {
    Object.assign(globalThis, { workers: [] });
    process.on('worker', (worker) => globalThis.workers.push(worker));
  });
  const runPromise = app
    .classify(classifier, [{ name: 'large', lanes: Array(500).fill([largePath]) }])
    .catch(String);
  await app.openScreen('Results');
  await expect(app.page.getByRole('group', { name: 'Run' })).toContainText('Classifying large');
  return { directory, ended: runPromise, shrinkInput: () => writeFileSync(largePath, smallContent) };
}

test('a job sets taskbar progress and blocks sleep; a terminated worker fails only that job, with a notification', async ({
  app,
}) => {
  const { page, electron } = app;
  // Spy on the system calls and forward them.
  await electron.evaluate(({ BrowserWindow, Notification, powerSaveBlocker }) => {
    const [window] = BrowserWindow.getAllWindows();
    const [progressValues, blockerIds, notices] = [[], [], []];
    const [setProgressBar, { start }, { show }] = [
      window.setProgressBar.bind(window),
      powerSaveBlocker,
      Notification.prototype,
    ];
    window.setProgressBar = (fraction) => setProgressBar(progressValues[progressValues.push(fraction) - 1]);
    powerSaveBlocker.start = (type) => blockerIds[blockerIds.push(start.call(powerSaveBlocker, type)) - 1];
    Notification.prototype.show = function () {
      notices.push(`${this.title}: ${this.body}`);
      show.call(this);
      this.emit('failed', {}, 'The app is not signed.');
    };
    const isAwake = () => blockerIds.some((id) => powerSaveBlocker.isStarted(id));
    Object.assign(globalThis, { desktop: () => ({ bar: progressValues.at(-1), awake: isAwake(), notices }) });
    window.isFocused = () => false;
    window.flashFrame = (isFlashing) => Object.assign(globalThis, { isFlashing });
  });
  const getDesktopState = () => electron.evaluate(() => globalThis.desktop());
  const { directory, ended: runPromise, shrinkInput } = await startLongRun(app);
  await expect.poll(async () => (await getDesktopState()).bar).toBeGreaterThan(0);
  // The build was shorter than the notification threshold.
  expect(await getDesktopState()).toMatchObject({ awake: true, notices: [] });

  await electron.evaluate(async () => {
    const { now } = Date;
    Date.now = () => now() + 60_000;
    await Promise.all(globalThis.workers.map((worker) => worker.terminate()));
  });
  expect(await runPromise).toContain('stopped unexpectedly');
  expect(await getDesktopState()).toEqual({ bar: -1, awake: false, notices: ['Failed: Run'] });
  expect(await electron.evaluate(() => globalThis.isFlashing)).toBe(true);
  await expect(page.getByRole('group', { name: 'Run' })).toContainText(/Failed.*stopped unexpectedly/);
  expect(readdirSync(join(directory, 'results', 'Run'))).toEqual(['.metamer-run']);

  shrinkInput();
  await app.clickButton('Resume');
  await expect(page.getByRole('figure', { name: /^Composition/ })).toBeVisible();
  expect(await getDesktopState()).toEqual({
    bar: -1,
    awake: false,
    notices: ['Failed: Run', 'Finished: Run'],
  });

  await test.step('a terminated query thread is restarted', async () => {
    await electron.evaluate(() => Promise.all(globalThis.workers.map((worker) => worker.terminate())));
    await app.openScreen('Study');
    await expect(page.getByRole('figure', { name: /^Composition/ })).toBeVisible();
  });
});

test('a job that runs out of memory reports it, and the app keeps running', async ({ app }) => {
  await app.createProject();
  const { starterFile } = await app.invokeCommand('state');
  const setHeapLimit = (megabytes: number) =>
    app.electron.evaluate(
      (_, limit) => process.getBuiltinModule('v8').setFlagsFromString(`--max-old-space-size=${limit}`),
      megabytes,
    );
  const runInspectJob = () =>
    app.invokeCommand('runJob', {
      id: crypto.randomUUID(),
      kind: 'inspect',
      params: { files: [starterFile] },
    });
  await setHeapLimit(4);
  await expect(runInspectJob()).rejects.toThrow('ran out of memory');
  await setHeapLimit(2048);
  expect((await runInspectJob()).outcome.sequences).toBeGreaterThan(0);
});

test('a read-only project or parent directory is rejected with advice', async ({ app }) => {
  test.skip(process.platform === 'win32', 'A directory has no mode there.');
  const directory = await app.createProject();
  await app.quit();
  const originalContent = readFileSync(join(directory, 'project.sqlite'));
  // Root obeys file modes only after dropping CAP_DAC_OVERRIDE.
  const wrapper = join(app.home, 'electron.sh');
  const script = `#!/bin/sh\nexec setpriv --bounding-set=-dac_override '${ELECTRON}' "$@"\n`;
  writeFileSync(wrapper, script, { mode: 0o755 });
  await app.launch(process.getuid() === 0 ? wrapper : ELECTRON);
  chmodSync(directory, 0o555);
  await app.page.getByRole('button', { name: /^Test/ }).click();
  await expect(app.page.getByRole('alert')).toContainText('this project is read-only. Copy its directory');
  await app.allowPaths(directory);
  await expect(app.invokeCommand('createProject', { name: 'New', parent: directory })).rejects.toThrow(
    `${directory}: Metamer is not allowed to`,
  );
  chmodSync(directory, 0o755);
  expect(readdirSync(directory)).toEqual(['project.sqlite']);
  expect(readFileSync(join(directory, 'project.sqlite'))).toEqual(originalContent);
});

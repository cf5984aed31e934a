/**
 * Start-up times of the CLI and the app, and the duration of the example. Requires a display, such as
 * xvfb-run's.
 */
import { join } from 'node:path';
import { App, ROOT } from '../e2e/support/app.ts';
import {
  clearPath,
  selectMedian,
  requirePackages,
  requireDisplay,
  printTable,
  timeProcess,
  getWorkDirectory,
} from './harness.ts';

const ROUNDS = 3;
const COMMAND_ROUNDS = 15;

function timeCommand(...args: string[]): string[] {
  const command = [process.execPath, join(ROOT, 'bin/metamer.mjs'), ...args];
  const seconds = selectMedian(Array.from({ length: COMMAND_ROUNDS }, () => timeProcess(command).seconds));
  return [`\`metamer ${args.join(' ')}\` has ended (median of ${COMMAND_ROUNDS})`, seconds.toFixed(3)];
}

/** Every launch starts without preferences or cache. Times include Playwright's attaching. */
export default async function benchmarkStartup(): Promise<void> {
  requirePackages();
  requireDisplay();
  const readySeconds: number[] = [];
  let chartSeconds = 0;
  for (let round = 1; round <= ROUNDS; round++) {
    const app = new App(clearPath(join(getWorkDirectory('app'), 'home')));
    const started = performance.now();
    const getElapsedSeconds = () => (performance.now() - started) / 1000;
    await app.launch();
    try {
      const example = app.page.getByRole('button', { name: 'Open the example' });
      await example.waitFor();
      readySeconds.push(getElapsedSeconds());
      if (round < ROUNDS) continue;
      await example.click();
      await app.page.locator('[role=figure] canvas').waitFor();
      chartSeconds = getElapsedSeconds();
    } finally {
      await app.quit();
    }
  }
  printTable(
    'From launch',
    ['Until', 'Seconds'],
    [
      timeCommand('--version'),
      timeCommand('classify', '--help'),
      [`The welcome screen (median of ${ROUNDS})`, selectMedian(readySeconds).toFixed(2)],
      ['The example’s chart', chartSeconds.toFixed(1)],
    ],
  );
}

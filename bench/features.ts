/**
 * Every feature through the command line and the app, which needs a display. The options are `small` or `large`,
 * `cli` or `app`, a seed for the inputs, and names from features/list.ts. The default is all of each. `screens`
 * instead visits every screen of the named runs, which `cli` must have made.
 */
import { join } from 'node:path';
import { App } from '../e2e/support/app.ts';
import { estimateSeconds, timeCommand } from './features/command.ts';
import { findSeed, prepareInputs, SIZES, type Inputs, type Size } from './features/inputs.ts';
import { CLI_ONLY_KINDS, FEATURES } from './features/list.ts';
import { timeScreens } from './features/screens.ts';
import { prepareProject, timeWindow } from './features/window.ts';
import {
  clearPath,
  requirePackages,
  requireDisplay,
  printTable,
  formatTimeAndMemory,
  getWorkDirectory,
} from './harness.ts';

const SCREEN_RUNS = ['study', 'tiny-study', 'counts', 'import', 'shotgun'];

async function withProject(
  inputs: Inputs,
  directory: string,
  use: (app: App) => Promise<void>,
): Promise<void> {
  const app = new App(clearPath(join(directory, 'home')));
  await app.launch();
  try {
    await prepareProject(app, inputs, directory);
    await use(app);
  } finally {
    await app.quit();
  }
}

async function printScreenTimes(app: App, name: string, directory: string): Promise<void> {
  const rows = await Array.fromAsync(
    timeScreens(app, name, directory),
    ([step, { renderSeconds, stallSeconds }]) => [step, renderSeconds.toFixed(1), stallSeconds.toFixed(2)],
  );
  printTable(FEATURES[name].title, ['Step', 'Until it is drawn, s', 'Longest stall, s'], rows);
}

export default async function benchmarkFeatures(options: string[]): Promise<void> {
  const selectRequested = <Name extends string>(all: Name[]) =>
    all.some((name) => options.includes(name)) ? all.filter((name) => options.includes(name)) : all;
  const frontEnds = selectRequested(['cli', 'app']);
  const seed = findSeed(options);
  requirePackages();
  const visitsScreens = options.includes('screens');
  if (visitsScreens || frontEnds.includes('app')) requireDisplay();
  for (const size of selectRequested(Object.keys(SIZES) as Size[])) {
    const [inputs, directory] = [
      await prepareInputs(size, seed),
      getWorkDirectory(`features/${size}-${seed}-made`),
    ];
    if (visitsScreens) {
      for (const name of selectRequested(SCREEN_RUNS))
        await withProject(inputs, directory, (app) => printScreenTimes(app, name, directory));
      continue;
    }
    const names = selectRequested(Object.keys(FEATURES));
    const rows = names.map((name) => [
      FEATURES[name].title,
      frontEnds.includes('cli') ? formatTimeAndMemory(timeCommand(name, inputs, directory)) : '',
      estimateSeconds(name, directory)?.toFixed(1) ?? '',
    ]);
    if (frontEnds.includes('app')) {
      await withProject(inputs, directory, async (app) => {
        for (const [row, name] of names.entries()) {
          if (CLI_ONLY_KINDS.includes(FEATURES[name].kind) || FEATURES[name].repeats) continue;
          const { seconds, renderSeconds, stallSeconds } = await timeWindow(app, name, inputs, directory);
          rows[row].push(seconds.toFixed(1), renderSeconds?.toFixed(1) ?? '', stallSeconds.toFixed(2));
        }
      });
    }
    printTable(
      `${size} inputs, seed ${seed}`,
      ['Feature', 'Command line', 'Estimate, s', 'App, s', 'Showing it, s', 'Longest stall, s'],
      rows,
    );
  }
}

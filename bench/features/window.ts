/** Runs features in the app and measures the window's responsiveness. */
import { join } from 'node:path';
import type { App } from '../../e2e/support/app.ts';
import { findSamples } from '../../worker/io/samples.ts';
import type { Inputs } from './inputs.ts';
import { FEATURES, OUTPUT_SCREENS } from './list.ts';
import { installProbes, timeAction } from './responsiveness.ts';

export interface WindowTiming {
  seconds: number;
  /** From the click on its screen until that stops changing. */
  renderSeconds?: number;
  /** The longest interval in which the window did not respond, during the job or the rendering. */
  stallSeconds: number;
}

export async function prepareProject(app: App, inputs: Inputs, directory: string): Promise<void> {
  await app.createProject();
  await app.allowPaths(...Object.values(inputs), directory);
  await installProbes(app);
}

/** Earlier features' outputs are read from the directories that the CLI wrote in `directory`. */
export async function timeWindow(
  app: App,
  name: string,
  inputs: Inputs,
  directory: string,
): Promise<WindowTiming> {
  const { kind, title } = FEATURES[name];
  const { reads, ...params } = FEATURES[name].params(inputs, (featureName) => join(directory, featureName));
  if (reads) params.samples = (await findSamples(reads as string[])).samples;
  if (kind === 'sizes') params.beside = directory;
  if (kind === 'export' || kind === 'pack-classifier') {
    params.out = await app.stubSaveDialog(name);
    await app.invokeCommand('chooseOutput', { title, name });
  }
  const outputScreen = OUTPUT_SCREENS[kind];
  await timeAction(app, () => app.openScreen('Samples'));
  const id = crypto.randomUUID();
  const outputItem = outputScreen && { kind: outputScreen.outputItem, name };
  const job = await timeAction(app, () =>
    app.invokeCommand('runJob', { id, kind, params, title, outputItem }),
  );
  const screen = outputScreen && (await timeAction(app, () => app.openScreen(outputScreen.screen)));
  await app.saveScreenshot(name);
  // So that the next feature's screen has nothing else to show.
  if (outputScreen) await app.invokeCommand('deleteItems', { ids: [id] });
  return {
    seconds: job.seconds,
    renderSeconds: screen?.renderSeconds,
    stallSeconds: Math.max(job.stallSeconds, screen?.stallSeconds ?? 0),
  };
}

/** Visits every screen and tab that shows a run. */
import { join } from 'node:path';
import type { App } from '../../e2e/support/app.ts';
import { findResults, readResultInfo } from '../../worker/classifier/stored-result.ts';
import { VARIANT_RANK } from '../../worker/contract/data/variants.ts';
import { timeAction, type ActionTiming } from './responsiveness.ts';

const SCREENS = ['Overview', 'Samples', 'Results', 'Study', 'Report'];
const GROUP_COUNT = 2;

/** Shows the run that the feature `name` wrote in `directory`, in an empty project. Yields each step. */
export async function* timeScreens(
  app: App,
  name: string,
  directory: string,
): AsyncGenerator<[step: string, ActionTiming]> {
  const { page } = app;
  const run = join(directory, name);
  const infos = findResults(run).map((result) => readResultInfo(result));
  const timeStep = async (step: string, action: () => Promise<unknown>): Promise<[string, ActionTiming]> => {
    const timing = await timeAction(app, action);
    await app.saveScreenshot(`${name} ${step}`.replace(/\W+/g, '-'));
    return [step, timing];
  };
  async function* timeTabs(screen: string) {
    const tabs = await page.getByRole('tab', { selected: false }).allInnerTexts();
    for (const tab of tabs)
      yield timeStep(`${screen}, ${tab}`, () => page.getByRole('tab', { name: tab, exact: true }).click());
  }

  const samples = infos.flatMap(({ sample, lanes, settings }) =>
    lanes && !settings.counts
      ? { name: sample, lanes: lanes.map((lane) => lane.map(({ path }) => path)) }
      : [],
  );
  if (samples.length) {
    await app.allowPaths(...samples.flatMap(({ lanes }) => lanes.flat()));
    yield timeStep('Adding the samples', () => app.invokeCommand('addSamples', { samples }));
  }
  const rows = infos.map(({ sample }, index) => ({ sample, values: [`G${index % GROUP_COUNT}`] }));
  await app.invokeCommand('saveDocument', { name: 'metadata', value: { columns: ['group'], rows } });
  await app.invokeCommand('saveDocument', { name: 'study', value: { groupBy: 'group' } });
  yield timeStep('Importing the run', () =>
    app.createItem('import-results', { directories: [run] }, { kind: 'run', name }),
  );
  for (const screen of SCREENS) {
    yield timeStep(screen, () => app.openScreen(screen));
    yield* timeTabs(screen);
  }
  await timeAction(app, () => app.openScreen('Study'));
  if (!infos[0].imported)
    yield timeStep('Study, a new threshold', () =>
      page.locator('.n-slider').click({ position: { x: 130, y: 8 } }),
    );
  const rank = infos[0].variantCount === undefined ? 'family' : VARIANT_RANK;
  yield timeStep(`Study by ${rank}`, () => app.selectOption('Rank', rank));
  if (rank !== VARIANT_RANK) return;
  yield* timeTabs(`Study by ${rank}`);
  yield timeStep(`Results by ${rank}`, () => app.openScreen('Results'));
}

/** How fast the app opens and redraws a large study. It needs a display, such as xvfb-run's. */
import { App, expect } from '../../e2e/support/app.ts';
import { selectMedian, requireDisplay, printTable, getWorkDirectory } from '../harness.ts';
import { createClassifiedRun, DESIGN, writeKrakenReports } from './large-study.ts';

const TABS = ['Bars', 'Heatmap', 'Table', 'Sankey', 'Diversity', 'PCoA'];
/** Even, so that a rank or threshold that alternates ends where it began. The upper median is kept. */
const ROUNDS = 4;

/**
 * Runs in the renderer. Records the last key or click, and the frame after the last change to a figure or
 * table.
 */
const STOPWATCH = `{
  const watch = (window.stopwatch = { start: 0, end: 0 });
  const drawn = () => requestAnimationFrame(() => setTimeout(() => (watch.end = performance.now())));
  for (const type of ['keydown', 'click']) addEventListener(type, (event) => (watch.start = event.timeStamp), true);
  const { clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...area) { drawn(); clearRect.apply(this, area); };
  const inTable = ({ target }) => (target.parentElement ?? target).closest('.n-data-table');
  new MutationObserver((changes) => changes.some(inTable) && drawn())
    .observe(document.body, { subtree: true, childList: true, characterData: true });
}`;

/** Milliseconds from the user's action until the renderer is idle. */
async function timeAction({ page }: App, action: () => Promise<unknown>): Promise<number> {
  await action();
  const idleExpression = 'stopwatch.end > stopwatch.start && performance.now() > stopwatch.end + 300';
  await expect.poll(() => page.evaluate(idleExpression), { intervals: [100], timeout: 30_000 }).toBe(true);
  return Math.round(await page.evaluate<number>('stopwatch.end - stopwatch.start'));
}

async function measureMedian(measure: (round: number) => Promise<number>): Promise<number> {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure(round));
  return selectMedian(times);
}

interface Case {
  title: string;
  /** The job that brings the run into a project. */
  source(): Promise<[kind: string, params: Record<string, string[]>]>;
  ranks: string[];
  hasThreshold: boolean;
  tabs: string[];
}

const CASES: Record<string, Case> = {
  samples: {
    title: '96 samples of 100,000 reads',
    source: async () => ['import-results', { directories: [await createClassifiedRun()] }],
    ranks: ['family', 'genus'],
    hasThreshold: true,
    tabs: TABS,
  },
  million: {
    title: 'One sample of a million reads',
    source: async () => ['import-results', { directories: [await createClassifiedRun(1, 1_000_000)] }],
    ranks: ['family', 'genus'],
    hasThreshold: true,
    tabs: ['Bars', 'Table', 'Sankey', 'Two runs'],
  },
  reports: {
    title: '96 Kraken reports of about 5,000 species',
    source: async () => ['import', { files: writeKrakenReports() }],
    ranks: ['species', 'genus'],
    hasThreshold: false,
    tabs: TABS,
  },
};

async function createProject(app: App, { source, tabs }: Case): Promise<void> {
  const [kind, params] = await source();
  await app.createProject('Large');
  await app.allowPaths(...Object.values(params).flat());
  await app.createItem(kind, params, { kind: 'run', name: 'Run' });
  if (tabs.includes('Two runs')) await app.createItem(kind, params, { kind: 'run', name: 'Again' });
  await app.invokeCommand('saveDocument', { name: 'metadata', value: DESIGN });
  await app.invokeCommand('saveDocument', { name: 'study', value: { groupBy: 'site' } });
}

/** `name` is one of the cases. Its project is made once, and kept. */
export async function timeScreens(name: string, requestedTabs: string[]): Promise<void> {
  requireDisplay();
  const { title, ranks, hasThreshold, tabs } = CASES[name];
  const app = new App(getWorkDirectory(`study/home-${name}`));
  await app.launch();
  try {
    const { page } = app;
    if ((await app.invokeCommand('state')).recent.length === 0) await createProject(app, CASES[name]);
    await page.evaluate(STOPWATCH);
    const opening = await measureMedian(async () => {
      await app.invokeCommand('closeProject');
      return timeAction(app, () => page.getByRole('button', { name: /^Large/ }).click());
    });
    const rows = [['Opening the project, until Results is drawn', opening, '']];
    let changeCount = 0;
    const changeRank = () => app.selectOption('Rank', ranks[changeCount++ % 2]);
    const moveSlider = () =>
      page.locator('.n-slider').click({ position: { x: changeCount++ % 2 ? 130 : 230, y: 8 } });
    async function timeTab(tab: string, isOpen: boolean) {
      if (!isOpen) await timeAction(app, () => page.getByRole('tab', { name: tab, exact: true }).click());
      const rank = await measureMedian(() => timeAction(app, changeRank));
      rows.push([tab, rank, hasThreshold ? await measureMedian(() => timeAction(app, moveSlider)) : '']);
    }
    await timeTab('Composition', true);
    await timeTab('Taxa', false);
    rows.push(['Going to Study', await timeAction(app, () => app.openScreen('Study')), '']);
    for (const tab of requestedTabs.length ? requestedTabs : tabs) await timeTab(tab, tab === TABS[0]);
    printTable(title, ['', 'Opening, or a change of rank (ms)', 'A change of threshold (ms)'], rows);
  } finally {
    await app.quit();
  }
}

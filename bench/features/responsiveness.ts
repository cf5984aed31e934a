/** Measures how long the window takes to settle after an action, and how long it is unresponsive. */
import { expect, type App } from '../../e2e/support/app.ts';

/** Runs in the renderer. An IPC call to the main process is delayed if either process is busy. */
const LATENCY_PROBE = `void (async () => {
  const pulse = (window.pulse = { longest: 0, changed: 0 });
  new MutationObserver(() => (pulse.changed = performance.now())).observe(document.body, { subtree: true, childList: true });
  const { clearRect } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.clearRect = function (...area) { pulse.changed = performance.now(); clearRect.apply(this, area); };
  for (;;) {
    const asked = performance.now();
    await new Promise((resolve) => setTimeout(resolve, 20));
    await metamer.call('cancelJob', { id: '' });
    pulse.longest = Math.max(pulse.longest, performance.now() - asked - 20);
  }
})()`;
const IDLE_MS = 400;
const IDLE_EXPRESSION = `performance.now() > pulse.changed + ${IDLE_MS}`;

type CommandHandler = (event: unknown, name: string, params: unknown) => Promise<unknown>;
type ProbedGlobals = typeof globalThis & { queries: { pendingCount: number; lastReply: number } };

export async function installProbes({ page, electron }: App): Promise<void> {
  await page.evaluate(LATENCY_PROBE);
  // Not every screen shows that it is waiting, so pending queries are counted in the main process.
  await electron.evaluate(({ ipcMain }) => {
    const handlers = (ipcMain as unknown as { _invokeHandlers: Map<string, CommandHandler> })._invokeHandlers;
    const handleCommand = handlers.get('command')!;
    const queries = ((globalThis as ProbedGlobals).queries = { pendingCount: 0, lastReply: 0 });
    handlers.set('command', (event, name, params) => {
      if (name !== 'query') return handleCommand(event, name, params);
      queries.pendingCount++;
      return handleCommand(event, name, params).finally(() => {
        queries.pendingCount--;
        queries.lastReply = Date.now();
      });
    });
  });
}

async function waitUntilIdle({ page, electron }: App): Promise<void> {
  const isIdle = async () => {
    const { pendingCount, lastReply } = await electron.evaluate(() => (globalThis as ProbedGlobals).queries);
    return pendingCount === 0 && Date.now() > lastReply + IDLE_MS && page.evaluate(IDLE_EXPRESSION);
  };
  await expect.poll(isIdle, { intervals: [100], timeout: 300_000 }).toBe(true);
}

export interface ActionTiming {
  /** Until the action has resolved. */
  seconds: number;
  /** Until the screen has stopped changing. */
  renderSeconds: number;
  /** The longest interval in which the window did not respond. */
  stallSeconds: number;
}

export async function timeAction(app: App, action: () => Promise<unknown>): Promise<ActionTiming> {
  const { page } = app;
  const started = await page.evaluate<number>('(pulse.longest = 0, pulse.changed = performance.now())');
  await action();
  const resolved = await page.evaluate<number>('pulse.changed = Math.max(pulse.changed, performance.now())');
  await waitUntilIdle(app);
  const { changed, longest } = await page.evaluate<Record<string, number>>('pulse');
  return {
    seconds: (resolved - started) / 1000,
    renderSeconds: (changed - started) / 1000,
    stallSeconds: longest / 1000,
  };
}

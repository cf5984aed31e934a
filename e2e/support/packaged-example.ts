/**
 * Launches the packaged app in the working directory, opens the example, and prints the text of its Results
 * screen.
 */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { chromium } from '@playwright/test';

// The fuses disable Node's inspector, which Playwright uses to drive Electron. The renderer's DevTools
// protocol remains available.
const flags = ['--no-sandbox', '--disable-gpu', '--remote-debugging-port=0'];
const { DISPLAY, XAUTHORITY } = process.env;
const app = spawn('app/metamer', flags, { env: { HOME: process.cwd(), DISPLAY, XAUTHORITY } });
const exitPromise = once(app, 'exit');

async function readDebuggerAddress() {
  for await (const line of createInterface(app.stderr)) {
    const address = /^DevTools listening on (.+)/.exec(line)?.[1];
    if (address) return address;
  }
  throw new Error('The packaged app ended before it opened a window.');
}

try {
  const [context] = (await chromium.connectOverCDP(await readDebuggerAddress())).contexts();
  app.stderr.resume();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));
  page.setDefaultTimeout(90_000);
  await page.getByRole('button', { name: 'Open the example' }).click();
  const chart = page.getByRole('figure', { name: 'Composition by genus' });
  await chart.or(page.getByText('Copy details')).first().waitFor();
  console.log(await page.locator('main').innerText());
} finally {
  app.kill('SIGKILL');
  await exitPromise;
}

/** The guided path on the mouse study: clicks and seconds from launch to a PDF. Requires a display. */
import { join } from 'node:path';
import { App } from '../e2e/support/app.ts';
import {
  clearPath,
  getWorkDirectory,
  printTable,
  requireDisplay,
  requirePackages,
  SHARED,
} from './harness.ts';

/** Returns the seconds from launch to the end of each step. */
async function timeGuidedPath(home: string, paths: string[]): Promise<string[]> {
  const app = new App(home);
  const startTime = performance.now();
  const seconds: string[] = [];
  const recordTime = () => seconds.push(((performance.now() - startTime) / 1000).toFixed(1));
  await app.launch();
  try {
    app.page.setDefaultTimeout(600_000);
    await app.page.getByRole('button', { name: 'Analyse a sequencing run' }).waitFor();
    await app.dropFiles(...paths);
    await app.page.getByRole('button', { name: 'Run the analysis', disabled: false }).waitFor();
    recordTime();
    await app.clickButton('Run the analysis');
    await app.page.getByRole('region', { name: 'What was found' }).waitFor();
    recordTime();
    await app.stubSaveDialog('report.pdf');
    await app.clickButton('Save report…');
    await app.page.getByText('Saved report.pdf').waitFor();
    recordTime();
    await app.saveScreenshot('guided-overview');
    return seconds;
  } finally {
    await app.quit();
  }
}

/** `references` are dropped with the reads. Without any, the starter reference is used. */
export default async function benchmarkGuidedPath(references: string[]): Promise<void> {
  requirePackages();
  requireDisplay();
  const study = join(SHARED, 'data/miseq-sop');
  const home = clearPath(join(getWorkDirectory('guided'), 'home'));
  printTable(
    'The mouse study, in seconds from launch: one drop, two clicks and the save dialog',
    ['Classifier', 'Plan', 'Overview', 'PDF'],
    [
      ['Built in this run', ...(await timeGuidedPath(home, [study, ...references]))],
      ['From the library', ...(await timeGuidedPath(home, [study, ...references]))],
    ],
  );
}

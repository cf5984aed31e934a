import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { _electron, test as base, expect, type ElectronApplication, type Page } from '@playwright/test';
import type { Bridge, CommandResponse, CommandName } from '../../worker/contract/common/app.ts';
import type { Sample } from '../../worker/contract/data/files.ts';
import type { JobOutputItem } from '../../worker/contract/data/project.ts';

export { expect };

export const ROOT = resolve(import.meta.dirname, '../..');

const BINARIES: Record<string, string> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

/** Importing the `electron` package would start its download, so its binary is found by path. */
export const ELECTRON = join(
  process.env.ELECTRON_OVERRIDE_DIST_PATH ??
    join(dirname(createRequire(import.meta.url).resolve('electron/package.json')), 'dist'),
  BINARIES[process.platform] ?? 'electron',
);

export const getLaunchArguments = (home: string) => [
  ROOT,
  '--no-sandbox',
  '--disable-gpu',
  `--user-data-dir=${join(home, 'user-data')}`,
];

/** The built app, with isolated preferences and projects under `home`. */
export class App {
  electron!: ElectronApplication;
  page!: Page;
  readonly home: string;
  /** Errors that the renderer threw or logged. A test fails if any remain at teardown. */
  readonly errors: string[] = [];

  isRunning = false;

  constructor(home: string) {
    this.home = home;
  }

  async launch(executablePath = ELECTRON, environment: Record<string, string> = {}) {
    this.electron = await _electron.launch({
      executablePath,
      args: [...getLaunchArguments(this.home), `--log-net-log=${join(this.home, 'network.json')}`],
      colorScheme: null,
      env: { ...(process.env as Record<string, string>), ...environment },
    });
    this.isRunning = true;
    this.electron.on('close', () => (this.isRunning = false));
    await this.electron.evaluate(({ app }, home) => app.setPath('documents', home), this.home);
    this.page = await this.electron.firstWindow();
    this.page.setDefaultTimeout(60_000);
    this.page.on('pageerror', (error) => this.errors.push(String(error.stack)));
    this.page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    await this.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].setContentSize(1280, 720),
    );
  }

  /** Stops any job that is running. */
  async quit() {
    if (!this.isRunning) return;
    await this.stubMessageBox(1);
    await this.electron.close();
  }

  /** Makes the open dialog return `paths`. */
  stubOpenDialog(...paths: string[]) {
    return this.electron.evaluate(({ dialog }, filePaths) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
    }, paths);
  }

  /** Makes the save dialog return the file `name` in `home`. Returns its path. */
  async stubSaveDialog(name: string) {
    const path = join(this.home, name);
    await this.electron.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, path);
    return path;
  }

  /**
   * Makes native message boxes return the button index `response`, and records their messages in the main
   * process's global `questions`.
   */
  stubMessageBox(response: number) {
    return this.electron.evaluate(({ dialog }, response) => {
      const questions: string[] = [];
      Object.assign(globalThis, { questions });
      dialog.showMessageBox = async (...args: unknown[]) => {
        questions.push((args.at(-1) as { message: string }).message);
        return { response, checkboxChecked: false };
      };
    }, response);
  }

  /** Sends an IPC command as the renderer does, to set up state without the UI. */
  async invokeCommand<Name extends CommandName>(
    name: Name,
    params: object = {},
  ): Promise<CommandResponse<Name>> {
    const reply = await this.page.evaluate(
      ([name, params]) => (globalThis as unknown as { metamer: Bridge }).metamer.call(name, params),
      [name, params] as [CommandName, object],
    );
    if (reply.failure) throw new Error(reply.failure.message);
    return reply.answer as CommandResponse<Name>;
  }

  /** Grants access to `paths` as if the user had selected them in a dialog. */
  async allowPaths(...paths: string[]) {
    await this.stubOpenDialog(...paths);
    await this.invokeCommand('chooseInput', { title: '' });
  }

  /** Opens the References screen, as **New project** does. Returns the project's directory. */
  async createProject(name = 'Test'): Promise<string> {
    await this.invokeCommand('createProject', { name });
    await this.openScreen('References');
    return (await this.invokeCommand('state')).project!.directory;
  }

  /** Returns the reference's id. */
  async addReference(name: string, reference: string[], taxonomy: string[] = []): Promise<string> {
    await this.allowPaths(...reference, ...taxonomy);
    return this.invokeCommand('addReference', { name, params: { reference, taxonomy } });
  }

  /** Runs a job that creates an item, and returns that item. */
  async createItem(
    kind: string,
    params: object,
    outputItem: { kind: string; name: string; uses?: string[] },
  ) {
    const id = crypto.randomUUID();
    await this.invokeCommand('runJob', { id, kind, params, title: outputItem.name, outputItem });
    return (await this.invokeCommand('state')).project!.items.find((item) => item.id === id) as JobOutputItem;
  }

  /**
   * Adds the samples and classifies them with a classifier from `createItem('build', ...)`. Returns the run.
   */
  async classify(classifier: JobOutputItem, samples: Sample[], name = 'Run') {
    await this.allowPaths(...samples.flatMap(({ lanes }) => lanes.flat()));
    await this.invokeCommand('addSamples', { samples });
    const outputItem = { kind: 'run', name, uses: [classifier.id] };
    return this.createItem('classify', { with: classifier.directory, samples }, outputItem);
  }

  /** Waits for the screen's code to load, so that what follows does not act on the previous screen. */
  async openScreen(screen: string) {
    const link = this.page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name: screen });
    await link.click();
    await expect(link).toHaveAttribute('aria-current', 'page');
  }

  /** Clicks a button, in the open dialog if there is one. */
  async clickButton(name: string | RegExp) {
    const dialog = this.page.getByRole('dialog');
    const container = (await dialog.count()) ? dialog.last() : this.page;
    await container.getByRole('button', { name, exact: true }).first().click();
  }

  /** Chooses an entry of the menu that the button opens. */
  async clickMenuItem(button: string | RegExp, entry: string) {
    await this.clickButton(button);
    await this.page.getByRole('menuitem', { name: entry }).click();
  }

  /** Dispatches a native drop of `files` (files or directories) on the window. */
  async dropFiles(...files: string[]) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      await session.send('Input.dispatchDragEvent', { type, x: 740, y: 600, data });
    }
  }

  /** Picks an option of the select that has this `aria-label`. */
  async selectOption(label: string, option: string | RegExp) {
    // The options of a menu that is still fading out could match `option` too.
    await expect(this.page.locator('.n-base-select-menu[class*="leave-active"]')).toHaveCount(0);
    await this.page.locator(`.n-select[aria-label="${label}"]`).last().click();
    await this.page.locator('.n-base-select-option:visible', { hasText: option }).first().click();
  }

  /** If SCREENSHOTS names a directory, saves light and dark screenshots of the window there. */
  async saveScreenshot(name: string) {
    const directory = process.env.SCREENSHOTS;
    if (!directory) return;
    mkdirSync(directory, { recursive: true });
    for (const theme of ['dark', 'light'] as const) {
      await this.electron.evaluate(({ nativeTheme }, theme) => (nativeTheme.themeSource = theme), theme);
      await this.page.waitForTimeout(500);
      const path = join(directory, `${name}${theme === 'dark' ? '-dark' : ''}.png`);
      await this.page.screenshot({ path, animations: 'disabled' });
    }
  }
}

export const test = base.extend<{ app: App }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async app({}, use) {
    const app = new App(mkdtempSync(join(tmpdir(), 'metamer-e2e-')));
    await app.launch();
    await use(app);
    await app.quit();
    rmSync(app.home, { recursive: true, force: true });
    expect(app.errors).toEqual([]);
  },
});

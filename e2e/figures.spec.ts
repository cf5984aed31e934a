import { cpSync, globSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from '@playwright/test';
import { setPlatformAPI } from 'echarts/core';
import { createFontCss, measureText } from '../worker/export/font.ts';
import { formatSvgFile, layOutForPage, PIXELS_PER_MM, renderImage } from '../worker/figures/layout/page.ts';
import { App, expect } from './support/app.ts';
import { FIGURE_CASES } from './support/figure-cases.ts';

setPlatformAPI({ measureText });

/** Runs in the browser. Returns each text of `svg`, and the texts that overlap or cross its edge. */
async function measureTextBoxes(svg: string) {
  document.body.innerHTML = svg;

  await Promise.all([...document.fonts].map((face) => face.load()));
  const frame = document.querySelector('svg').getBoundingClientRect();
  const boxes = [...document.querySelectorAll('text')]
    .filter((element) => element.textContent.trim())
    .map((element) => {
      const { x, y, width, height } = element.getBBox();
      // The box includes the font's line spacing, which holds no glyph.
      const [top, bottom] = [y + 0.12 * height, y + 0.92 * height];
      const corners = [
        [x, top],
        [x + width, top],
        [x + width, bottom],
        [x, bottom],
      ].map(([x, y]) => new DOMPoint(x, y).matrixTransform(element.getScreenCTM()));
      return { text: element.textContent, corners };
    });
  const hasSeparatingEdge = (a, b) =>
    a.some((start, index) => {
      const end = a[(index + 1) % 4];
      return b.every(
        ({ x, y }) => (end.x - start.x) * (y - start.y) - (end.y - start.y) * (x - start.x) <= 0,
      );
    });
  return {
    texts: boxes.map(({ text }) => text),
    loadedFontCount: [...document.fonts].filter(({ status }) => status === 'loaded').length,
    clipped: boxes
      .filter(({ corners }) =>
        corners.some(
          ({ x, y }) =>
            x < frame.left - 0.5 || x > frame.right + 0.5 || y < frame.top - 0.5 || y > frame.bottom + 0.5,
        ),
      )
      .map(({ text }) => text),
    overlaps: boxes.flatMap((a, index) =>
      boxes
        .slice(0, index)
        .filter((b) => !hasSeparatingEdge(a.corners, b.corners) && !hasSeparatingEdge(b.corners, a.corners))
        .map((b) => `${a.text} / ${b.text}`),
    ),
  };
}

const removeSpaces = (text: string) => text.replace(/\s/g, '');

test('no label of a saved figure is dropped, cut or overprinted, without the usual system fonts', async () => {
  const app = new App(mkdtempSync(join(tmpdir(), 'metamer-e2e-')));
  const fontConfig = join(app.home, 'fonts.conf');
  // Chromium loads no web font unless it has one system font. With a monospaced one, any fallback overprints.
  const [monospacedFont] = globSync('/usr/share/fonts/**/*Mono.ttf');
  test.skip(!monospacedFont && !process.env.CI, 'It needs fontconfig and a monospaced font.');
  cpSync(monospacedFont, join(app.home, 'fonts/only.ttf'));
  writeFileSync(
    fontConfig,
    `<fontconfig><dir>${app.home}/fonts</dir><cachedir>${app.home}/cache</cachedir></fontconfig>`,
  );
  await app.launch(undefined, { FONTCONFIG_FILE: fontConfig });
  try {
    const [page] = await Promise.all([
      app.electron.waitForEvent('window'),
      app.electron.evaluate(({ BrowserWindow }) => new BrowserWindow().loadURL('data:text/html,')),
    ]);
    const overprinted =
      '<svg><text y="20">first</text><text y="24">second</text><text x="299" y="60">third</text></svg>';
    const fontRules = `<style>${createFontCss(overprinted)} svg { font-family: 'Inter Variable' }</style>`;
    expect(await page.evaluate(measureTextBoxes, fontRules + overprinted)).toMatchObject({
      overlaps: ['second / first'],
      clipped: ['third'],
    });

    for (const [name, createCase] of Object.entries(FIGURE_CASES)) {
      if (!name.match(process.env.FIGURES ?? '')) continue;
      const { figure, labels } = createCase();
      for (const widthMm of [85, 180]) {
        const image = renderImage(
          layOutForPage(figure, widthMm * PIXELS_PER_MM, [figure.statistics ?? []].flat()),
        );
        const svg = formatSvgFile(image, widthMm, createFontCss(image.content));
        const { texts, loadedFontCount, clipped, overlaps } = await page.evaluate(measureTextBoxes, svg);
        const allText = removeSpaces(texts.join(''));
        const missing = labels.filter((label) => !allText.includes(removeSpaces(label)));
        const truncated = texts.filter((text) => /(…|\.\.\.)$/.test(text));
        expect
          .soft({ missing, truncated, clipped, overlaps }, `${name} at ${widthMm} mm`)
          .toEqual({ missing: [], truncated: [], clipped: [], overlaps: [] });
        expect(loadedFontCount).toBeGreaterThan(0);
        const directory = process.env.SCREENSHOTS;
        if (directory)
          await page
            .locator('svg')
            .first()
            .screenshot({ path: join(directory, `${name}-${widthMm}.png`) });
      }
    }
  } finally {
    await app.quit();
    rmSync(app.home, { recursive: true, force: true });
  }
});

/** Renders a figure as a file for print. */
import { InputError } from '../../worker/contract/common/failure.ts';
import type { Figure } from '../../worker/figures/common/figure.ts';
import { COLUMN_FONT_SIZE } from '../../worker/figures/layout/axes.ts';
import {
  formatSvgFile,
  layOutForPage,
  PIXELS_PER_MM,
  renderImage,
} from '../../worker/figures/layout/page.ts';
import { invokeCommand } from '../bridge.ts';

export const MIN_LEGIBLE_POINTS = 5;

const MM_PER_INCH = 25.4;
const POINTS_PER_INCH = 72;
/** Chromium's limits on a canvas. */
const MAX_CANVAS_SIDE = 32_767;
const MAX_CANVAS_PIXELS = 16_384 ** 2;

export async function renderFigureFile(figure: Figure, widthMm: number, hasCaption: boolean) {
  const text = hasCaption ? `${figure.title}. ${figure.caption ?? ''}` : '';
  const { statistics = '' } = figure;
  const paragraphs = [text, text.includes(statistics) ? '' : statistics].filter(Boolean);
  const image = renderImage(layOutForPage(figure, widthMm * PIXELS_PER_MM, paragraphs));
  const fontCss = await invokeCommand('createFontCss', { text: [...new Set(image.content)].join('') });
  const mmPerPixel = widthMm / image.width;
  return {
    svg: formatSvgFile(image, widthMm, fontCss),
    heightMm: image.height * mmPerPixel,
    minPoints: (COLUMN_FONT_SIZE * mmPerPixel * POINTS_PER_INCH) / MM_PER_INCH,
  };
}

export const toImageUrl = (svg: string) => `data:image/svg+xml,${encodeURIComponent(svg)}`;

/** Returns a PNG in base64. */
export async function rasterizeSvg(
  svg: string,
  widthMm: number,
  heightMm: number,
  dpi: number,
): Promise<string> {
  const [width, height] = [widthMm, heightMm].map((mm) => Math.round((mm * dpi) / MM_PER_INCH));
  if (Math.max(width, height) > MAX_CANVAS_SIDE || width * height > MAX_CANVAS_PIXELS) {
    throw new InputError(
      `A PNG of ${width} × ${height} pixels is too large. Use a lower resolution, or PDF or SVG.`,
    );
  }
  const image = Object.assign(new Image(), { src: toImageUrl(svg) });
  await image.decode();
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d')!;
  context.fillStyle = 'white';
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  return (await (await canvas.convertToBlob()).bytes()).toBase64();
}

/** Turns a rendered figure into the bytes of a file that prints at a given size. */
import { crc32 } from 'node:zlib';
import type { FigureFormat } from '../worker/contract/common/app.ts';
import { printPdf } from './pdf.ts';

/** A PNG starts with its signature and its IHDR chunk, whose first field is the width in pixels. */
const PNG_WIDTH_OFFSET = 16;
const PNG_HEADER_BYTES = 33;
const PNG_UNIT_METRE = 1;

interface RenderedFigure {
  format: FigureFormat;
  content: string;
  widthMm: number;
  heightMm: number;
}

/** Inserts a pHYs chunk, from which layout programs and journals read the resolution. */
function setPngResolution(png: Buffer, widthMm: number): Buffer {
  const pixelsPerMetre = Math.round((1000 * png.readUInt32BE(PNG_WIDTH_OFFSET)) / widthMm);
  const chunk = Buffer.alloc(21);
  chunk.writeUInt32BE(9);
  chunk.write('pHYs', 4);
  chunk.writeUInt32BE(pixelsPerMetre, 8);
  chunk.writeUInt32BE(pixelsPerMetre, 12);
  chunk[16] = PNG_UNIT_METRE;
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 17)), 17);
  return Buffer.concat([png.subarray(0, PNG_HEADER_BYTES), chunk, png.subarray(PNG_HEADER_BYTES)]);
}

export async function encodeFigure({ format, content, widthMm, heightMm }: RenderedFigure) {
  if (format === 'svg') return content;
  if (format === 'png') return setPngResolution(Buffer.from(content, 'base64'), widthMm);
  const style = `@page { size: ${widthMm}mm ${Math.ceil(heightMm + 0.5)}mm; margin: 0 } body { margin: 0 } svg { display: block }`;
  return printPdf(`<!doctype html><style>${style}</style>${content}`);
}

/** Collects the font that saved figures and reports embed, with the advance widths that measure their text. */
import { readFileSync, writeFileSync } from 'node:fs';
import { create, type Font } from 'fontkit';
import type { FontFace } from '../worker/export/font.ts';

const FONT_PACKAGE = 'node_modules/@fontsource/inter';

/** The first subset that has a character supplies it. */
const SUBSETS = [
  'latin',
  'greek',
  'cyrillic',
  'latin-ext',
  'vietnamese',
  'greek-ext',
  'cyrillic-ext',
  'extra',
];
const WEIGHTS = [400, 600];

function readFace(subset: string, weight: number): FontFace {
  const bytes = readFileSync(`${FONT_PACKAGE}/files/inter-${subset}-${weight}-normal.woff2`);
  const font = create(bytes) as Font;
  const advances = font.characterSet
    .filter((codePoint) => font.hasGlyphForCodePoint(codePoint))
    .map((codePoint) => [
      codePoint,
      +(font.glyphForCodePoint(codePoint).advanceWidth / font.unitsPerEm).toFixed(4),
    ]);
  return { weight, woff2: bytes.toString('base64'), advances: Object.fromEntries(advances) };
}

export function writeFigureFont(path: string): void {
  writeFileSync(
    path,
    JSON.stringify(WEIGHTS.flatMap((weight) => SUBSETS.map((subset) => readFace(subset, weight)))),
  );
}

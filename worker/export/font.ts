/** The font of figures and reports. It is embedded, so text has the same size on every computer. */
import { readFileSync } from 'node:fs';
import { FONT_FAMILY } from '../figures/common/theme.ts';
import { resolvePackagePath } from '../package.ts';

/** One weight of one script. */
export interface FontFace {
  weight: number;
  /** In base64. */
  woff2: string;
  /** Advance widths in em, by code point. */
  advances: Record<number, number>;
}

/** The advance width in em of a character that the font lacks, such as a CJK ideograph. */
const FALLBACK_ADVANCE = 1;
const BOLD_PATTERN = /\b(bold|[6-9]00)\b(?!px)/;

let faces: FontFace[] | undefined;

function findFace(codePoint: number, weight: number): FontFace | undefined {
  faces ??= JSON.parse(readFileSync(resolvePackagePath('dist/figure-font.json'), 'utf8')) as FontFace[];
  return faces.find((face) => face.weight === weight && codePoint in face.advances);
}

/** A substitute for a canvas's `measureText`. It ignores kerning, which mostly narrows text. */
export function measureText(text: string, font = '12px'): { width: number } {
  const weight = BOLD_PATTERN.test(font) ? 600 : 400;
  let width = 0;
  for (const character of text) {
    const codePoint = character.codePointAt(0)!;
    width += findFace(codePoint, weight)?.advances[codePoint] ?? FALLBACK_ADVANCE;
  }
  return { width: width * Number(/([\d.]+)px/.exec(font)?.[1] ?? 12) };
}

/** `@font-face` rules, with the font data, for the scripts that occur in `text`. */
export function createFontCss(text: string): string {
  const codePoints = Array.from(new Set(text), (character) => character.codePointAt(0)!);
  return [400, 600]
    .flatMap((weight) => [...Map.groupBy(codePoints, (codePoint) => findFace(codePoint, weight))])
    .flatMap(([face, usedCodePoints]) => {
      if (!face) return [];
      const range = usedCodePoints.map((codePoint) => `U+${codePoint.toString(16)}`).join(',');
      const source = `url(data:font/woff2;base64,${face.woff2})`;
      return `@font-face{font-family:'${FONT_FAMILY}';font-weight:${face.weight};unicode-range:${range};src:${source}}`;
    })
    .join('\n');
}

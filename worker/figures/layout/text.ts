/** Measures and wraps text in the figures' font. All lengths are in pixels. */
import { format } from 'echarts/core';
import { FONT } from '../common/theme.ts';

export interface TextStyle {
  fontSize: number;
  fontWeight?: number;
}

export const getLineHeight = ({ fontSize }: TextStyle) => Math.ceil(1.22 * fontSize);

/** The width of the widest of `lines`. */
export function measureWidth(lines: string[], { fontSize, fontWeight = 400 }: TextStyle): number {
  const font = `${fontWeight} ${fontSize}px ${FONT}`;
  return lines.reduce((width, line) => Math.max(width, format.getTextRect(line, font).width), 0);
}

/** Splits `text` after each space or separator. Joining the result gives `text`. */
const splitWords = (text: string) => text.split(/(?<=[ _/;|,]|\p{L}-)(?! )/u);

/** Wraps `text` to `maxWidth`. A word is split only if it alone is wider than that. */
export function wrapText(text: string, maxWidth: number, style: TextStyle): string[] {
  const fits = (line: string) => measureWidth([line.trimEnd()], style) <= maxWidth;
  if (fits(text)) return [text];
  const lines = [''];
  for (const piece of splitWords(text).flatMap((word) => (fits(word) ? word : [...word]))) {
    if (lines.at(-1) && !fits(lines.at(-1) + piece)) lines.push(piece);
    else lines[lines.length - 1] += piece;
  }
  return lines.map((line) => line.trimEnd());
}

/** Whether `text` wraps to `maxWidth` in at most `maxLineCount` lines, with no word split. */
export function fitsBox(text: string, maxWidth: number, maxLineCount: number, style: TextStyle): boolean {
  const words = splitWords(text).map((word) => word.trimEnd());
  return measureWidth(words, style) <= maxWidth && wrapText(text, maxWidth, style).length <= maxLineCount;
}

/** Wraps `text` to the first width from `minWidth` upwards at which it has at most `maxLineCount` lines. */
export function wrapToLineCount(text: string, minWidth: number, maxLineCount: number, style: TextStyle) {
  let width = minWidth;
  while (!fitsBox(text, width, maxLineCount, style)) width *= 1.1;
  return wrapText(text, width, style);
}

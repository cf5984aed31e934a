/**
 * Colours from Paul Tol's and from Okabe and Ito's schemes for colour-blind readers, without those that have
 * low contrast on a dark or a light background. Adjacent colours differ in lightness as well as hue. Grey is
 * reserved for unclassified reads.
 */
export const PALETTE = [
  '#4477aa',
  '#e69f00',
  '#44aa99',
  '#cc6677',
  '#88ccee',
  '#aa4499',
  '#ddcc77',
  '#117733',
  '#ffaabb',
  '#6f5bc4',
  '#999933',
  '#d55e00',
];

/** For series that are not taxa: methods, models, groups of samples. */
export const getSeriesColour = (index: number) => PALETTE[index % PALETTE.length];

const parseChannels = (colour: string) =>
  [1, 3, 5].map((offset) => parseInt(colour.slice(offset, offset + 2), 16));

/** Interpolates from `colour` (`amount` 0) to the grey whose channels all equal `grey` (`amount` 1). */
export function mixWithGrey(colour: string, grey: number, amount: number): string {
  const mixed = parseChannels(colour).map((value) => Math.round(value + (grey - value) * amount));
  return `#${mixed.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
}

export function isLight(colour: string): boolean {
  const [red, green, blue] = parseChannels(colour);
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140;
}

/** Black or white, whichever has more contrast with `colour`. */
export const getContrastingTextColour = (colour: string) => (isLight(colour) ? '#14181f' : '#ffffff');

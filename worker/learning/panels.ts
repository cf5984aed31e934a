/**
 * During training, a features x classes table is stored as panels of 16 classes: [panel][feature][16]. One
 * feature of one panel occupies a cache line (four SIMD registers), and panels that are irrelevant to a row
 * can be skipped.
 */
export const PANEL_WIDTH = 16;

/** Rounds `classCount` up to a multiple of `PANEL_WIDTH`. */
export const padToPanel = (classCount: number) => Math.ceil(classCount / PANEL_WIDTH) * PANEL_WIDTH;

export function getPanelIndex(featureCount: number, feature: number, label: number): number {
  return (label & -PANEL_WIDTH) * featureCount + feature * PANEL_WIDTH + (label & (PANEL_WIDTH - 1));
}

/** The bias of the padding classes in the last panel, which excludes them from every softmax and margin. */
export const PADDING_BIAS = -1e9;

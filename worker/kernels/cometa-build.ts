/** Finds the distinct k-mers of a reference, and the taxa that contain each. */
export { colourBins, sortWindows } from './cometa/colour';
export { scatterItems } from './cometa/items';
export { BIN_COUNT, splitTile, SPLIT_END, startSplitting } from './cometa/split';
export { sampleKmers } from './cometa/sketch';
export { TILE_END, SEQUENCE_STARTS, LETTERS, PACKED, TILE, useTile } from './cometa/tile';

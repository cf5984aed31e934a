/** CoMeta's in-memory index: fills its hash tables and looks up the k-mers of reads. */
export { addMarkedKmers, addMinimizers, fillDirectory } from './cometa/fill';
export { HITS, setReadOnly } from './cometa/matches';
export { searchTile, SEARCH_END } from './cometa/search';
export { countKmersByColour, countMarks, countMarksByColour, useShard } from './cometa/shard';
export { prefetchSink, useTables } from './cometa/tables';
export { SEQUENCE_STARTS, LETTERS, TILE, useTile } from './cometa/tile';

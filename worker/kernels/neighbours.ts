/** The nearest references to a read: see methods/pcmer/search.ts. */
export { alignSegment, indexRead } from './neighbours/align';
export { indexEntry, rankEntries, startQuery, setIndex } from './neighbours/feature-search';
export { copyMaskingAmbiguous } from './reads/bases';
export { preprocessRead } from './neighbours/preprocess';
export {
  findSites,
  countExclusiveMatches,
  scoreBestInterval,
  scoreProfile,
  summariseRow,
} from './neighbours/pileup';

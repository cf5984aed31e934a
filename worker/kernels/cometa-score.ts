/** Classifies the records of a batch from their hits. */
export { useColours, useHits } from './cometa/covers';
export {
  classifyRecords,
  listEnd,
  spanEnd,
  useCalls,
  useMargins,
  useRule,
  useWorkBuffers,
} from './cometa/descent';
export { useGroups, useIntervals } from './cometa/groups';
export { candidateScoreEnd, classCount, useClasses } from './cometa/read-classes';
export { useSpecies } from './cometa/species';
export { useTaxa } from './cometa/taxa';

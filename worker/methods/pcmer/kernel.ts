import { loadKernel } from '../../runtime/heap.ts';

/** Every argument is a count or an address. The functions are documented in kernels/neighbours/. */
type KernelFunction = (...args: number[]) => number;

export type NeighbourKernel = Record<
  | 'copyMaskingAmbiguous'
  | 'preprocessRead'
  | 'setIndex'
  | 'indexEntry'
  | 'startQuery'
  | 'rankEntries'
  | 'indexRead'
  | 'alignSegment'
  | 'findSites'
  | 'summariseRow'
  | 'scoreProfile'
  | 'scoreBestInterval'
  | 'countExclusiveMatches',
  KernelFunction
>;

export function loadNeighbourKernel(memory: WebAssembly.Memory): NeighbourKernel {
  return loadKernel('neighbours', memory);
}

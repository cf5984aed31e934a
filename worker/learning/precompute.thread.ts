import { serveApi } from '../runtime/threads.ts';
import { loadKernel } from '../runtime/heap.ts';

export interface PrecomputeKernel {
  precomputeScores(problem: number, order: number, count: number, firstPanel: number, endPanel: number): void;
}

let kernel: PrecomputeKernel;

const api = {
  attachMemory(memory: WebAssembly.Memory): void {
    kernel = loadKernel<PrecomputeKernel>('dual-ascent', memory);
  },
  precomputeScores: (...range: Parameters<PrecomputeKernel['precomputeScores']>) =>
    kernel.precomputeScores(...range),
};

export type PrecomputeApi = typeof api;
serveApi(api);

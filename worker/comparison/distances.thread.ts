import { serveApi } from '../runtime/threads.ts';
import { fillManhattanBlock } from './manhattan.ts';

const api = { manhattanBlock: fillManhattanBlock };
export type DistanceApi = typeof api;
serveApi(api);

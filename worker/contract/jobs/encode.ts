import * as z from 'zod';
import { ENCODINGS, MAX_ENCODING_K, strandParam } from '../data/encoding.ts';
import { inputPath } from './job.ts';

export const encodeSchema = z.object({
  file: inputPath(),
  encoding: z.enum(ENCODINGS).default('pcmer').describe('How a sequence becomes a vector.'),
  k: z
    .int()
    .min(1)
    .max(MAX_ENCODING_K)
    .optional()
    .describe('Word length. The default is 12 for pcmer and 7 for fcgr.'),
  strand: strandParam.default('forward'),
  countWarmUp: z
    .boolean()
    .default(false)
    .describe('Walk as the PC-mer paper does: start at the midpoint, and count every base.'),
  sparse: z
    .boolean()
    .default(false)
    .describe('Write only the cells above zero, as cell:count, counting cells from 0.'),
});
export type EncodeParams = z.output<typeof encodeSchema>;

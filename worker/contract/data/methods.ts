import type * as z from 'zod';
import type { MethodName } from '../jobs/build.ts';
import { cometaBuildParams, cometaClassifyParams } from './cometa.ts';
import { pcmerBuildParams } from './pcmer.ts';

/** The options that a method reads in each job, beyond those that the job has for every method. */
export type MethodOptions = Record<'build' | 'classify', Record<string, z.ZodType>>;

export const METHOD_OPTIONS: Record<MethodName, MethodOptions> = {
  pcmer: { build: pcmerBuildParams, classify: {} },
  cometa: {
    build: { ...cometaBuildParams, calibrate: pcmerBuildParams.calibrate },
    classify: cometaClassifyParams,
  },
};

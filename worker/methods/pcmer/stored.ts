/** Files and documents specific to a PC-mer classifier's directory. */
import * as z from 'zod';
import { calibrationSchema } from '../calibration/calibration.ts';
import { indexSettingsSchema } from './feature-index.ts';
import { learningSettingsSchema } from './learning.ts';

export const LIBRARY_FILE = 'references.bin';
/** Present only when a learner makes the predictions. */
export const MODEL_FILE = 'model.bin';
/** The tiles of the feature index, present only if `hasStoredIndex`. */
export const INDEX_FILE = 'index.bin';
export const SETTINGS_DOCUMENT = 'pcmer';

export const pcmerSettingsSchema = z.object({
  index: indexSettingsSchema,
  hasStoredIndex: z.boolean().optional(),
  learning: learningSettingsSchema.optional(),
  calibration: calibrationSchema.optional(),
});
export type PcmerSettings = z.output<typeof pcmerSettingsSchema>;

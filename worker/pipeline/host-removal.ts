/**
 * The host removal stage. It finishes before the run's own classifier is loaded, in a thread whose exit frees the
 * host's index, so the two indexes are never in memory together.
 */
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readClassifier } from '../classifier/stored-classifier.ts';
import { FailureError, InputError } from '../contract/common/failure.ts';
import type { ClassifierInfo } from '../contract/jobs/build.ts';
import type { ClassifySettings } from '../contract/jobs/classify.ts';
import type { JobContext } from '../runtime/context.ts';
import { resolveThreadEntry, startThread } from '../runtime/threads.ts';
import { removePath } from '../storage/file-retry.ts';
import { createTemporaryPath } from '../storage/staging.ts';
import type { HostSearchApi } from './host-search.thread.ts';
import type { Sample } from '../contract/data/files.ts';

export interface HostMasks extends AsyncDisposable {
  /** Resolves to one bit for each record of `sample`, lowest first. */
  readMask(sample: Sample): Promise<Uint8Array>;
}

/** Returns the host classifier of a run, if it has one. Throws if it cannot serve as one. */
export function readHostInfo({
  hostClassifier,
  counts,
  denoise,
}: ClassifySettings): ClassifierInfo | undefined {
  if (hostClassifier === undefined) return undefined;
  if (counts || denoise)
    throw new InputError(
      `--host-classifier removes single reads, so it cannot be used with ${counts ? '--counts' : '--denoise'}. Exclude the host’s taxa on export instead (--host).`,
    );
  const { info } = readClassifier(hostClassifier);
  if (info.method === 'cometa') return info;
  throw new InputError(
    `a host classifier must be built with --method cometa, and this is "${info.summary}".`,
    {
      file: hostClassifier,
    },
  );
}

export async function findHostReads(
  settings: ClassifySettings,
  samples: Sample[],
  context: JobContext,
): Promise<HostMasks> {
  const directory = await createTemporaryPath(join(settings.out, 'host'), context);
  await mkdir(directory, { recursive: true });
  const searches = samples.map((sample, index) => ({ sample, maskFile: join(directory, String(index)) }));
  const { threads, memory, progress } = context;
  const thread = startThread<HostSearchApi>(resolveThreadEntry('host-search', import.meta.url), { progress });
  const failures = await thread.call
    .searchHostReads(settings.hostClassifier!, searches, { threads, memory })
    .finally(() => thread.stop());
  return {
    async readMask(sample) {
      const index = samples.indexOf(sample);
      if (failures[index]) throw new FailureError(failures[index]);
      return readFile(searches[index].maskFile);
    },
    [Symbol.asyncDispose]: () => removePath(directory),
  };
}

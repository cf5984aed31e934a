/** Runs features on the command line. */
import { join } from 'node:path';
import { readClassifier } from '../../worker/classifier/stored-classifier.ts';
import { findResults, readResultInfo } from '../../worker/classifier/stored-result.ts';
import { sum } from '../../worker/contract/common/numbers.ts';
import { estimateBuild, estimateClassify } from '../../worker/methods/cometa/estimate.ts';
import { resolveResources } from '../../worker/runtime/context.ts';
import { formatFlag } from '../../worker/contract/common/command-line.ts';
import { clearPath, METAMER, timeProcess, type Timing } from '../harness.ts';
import type { Inputs } from './inputs.ts';
import { FEATURES, type Feature } from './list.ts';

const ARGUMENTS: Partial<Record<Feature['kind'], string>> = {
  inspect: 'files',
  classify: 'reads',
  export: 'results',
  compare: 'reference',
  encode: 'file',
  denoise: 'reads',
  import: 'files',
  'pack-classifier': 'directory',
  'unpack-classifier': 'file',
};

const KINDS_WITHOUT_OUTPUT: Feature['kind'][] = ['inspect', 'sizes', 'encode'];

/** The feature writes to `directory`, under its own name. */
export function createCommand(name: string, inputs: Inputs, directory: string): string[] {
  const { kind, params, repeats } = FEATURES[name];
  const args = Object.entries(params(inputs, (featureName) => join(directory, featureName))).flatMap(
    ([key, value]) => {
      if (typeof value === 'boolean') return formatFlag(key, value);
      return key === ARGUMENTS[kind] ? String(value) : [formatFlag(key), String(value)];
    },
  );
  const out = repeats ? join(directory, repeats) : clearPath(join(directory, name));
  const command = kind.replace('-classifier', '');
  return [...METAMER, command, ...args, ...(KINDS_WITHOUT_OUTPUT.includes(kind) ? [] : ['--out', out])];
}

export function timeCommand(name: string, inputs: Inputs, directory: string): Timing {
  return timeProcess(createCommand(name, inputs, directory), { cwd: directory });
}

/** Returns the time that the app predicts for a CoMeta feature that has been run, in seconds. */
export function estimateSeconds(name: string, directory: string): number | undefined {
  const { kind, repeats } = FEATURES[name];
  const output = join(directory, name);
  const resources = resolveResources({});
  if (kind === 'build') {
    const { method, reference } = readClassifier(output).info;
    if (method !== 'cometa') return undefined;
    return estimateBuild({ bases: reference.bases, calibrates: reference.kind === 'marker-genes' }, resources)
      .seconds;
  }
  if (kind !== 'classify' || repeats) return undefined;
  const infos = findResults(output)
    .map(readResultInfo)
    .filter((info) => !info.imported);
  if (infos[0].classifier.method !== 'cometa') return undefined;
  const bases = sum(infos.map(({ lengths }) => lengths.bases));
  const { with: classifier, hostClassifier, denoise, memory } = infos[0].settings;
  return estimateClassify(
    readClassifier(classifier),
    { bases, samples: infos.length, denoise },
    resolveResources({ memory }),
    hostClassifier === undefined ? undefined : readClassifier(hostClassifier),
  ).seconds;
}

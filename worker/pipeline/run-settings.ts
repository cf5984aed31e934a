/** Compares the settings of a stored run with those requested for it. */
import { isDeepStrictEqual } from 'node:util';
import type * as z from 'zod';
import { formatFlag } from '../contract/common/command-line.ts';
import { getLegacyValues } from '../contract/common/stored.ts';
import { classifySettings, type ClassifySettings } from '../contract/jobs/classify.ts';
import { formatTruncatedList } from '../contract/common/format.ts';
import type { ClassifierInfo } from '../contract/jobs/build.ts';

/** Locations and resources, which do not change a call. */
const NEUTRAL_SETTINGS = ['with', 'hostClassifier', 'counts', 'out', 'threads', 'memory'];

const listResultAffectingKeys = ({ shape }: z.ZodObject) =>
  Object.keys(shape).filter((key) => !NEUTRAL_SETTINGS.includes(key));

const MAX_LISTED_SAMPLES = 5;

type Settings = Record<string, unknown>;

/**
 * Returns the stored values that an older run continues with: those that are the legacy value of an option that
 * `requested` leaves at its default.
 */
export function getInheritedSettings(
  stored: Settings,
  requested: Settings,
  schema: z.ZodObject = classifySettings,
): Settings {
  const inherited = Object.entries(getLegacyValues(schema)).filter(
    ([key, legacyValue]) =>
      isDeepStrictEqual(stored[key], legacyValue) &&
      isDeepStrictEqual(requested[key], schema.shape[key].parse(undefined)),
  );
  return Object.fromEntries(inherited);
}

const formatValue = (value: unknown) => JSON.stringify(value) ?? 'unset';

/** What determines the calls of a sample, besides its reads. An imported report has neither. */
export interface RunIdentity {
  classifier?: ClassifierInfo;
  hostClassifier?: ClassifierInfo;
  settings?: ClassifySettings;
}

const describeClassifier = ({ classifier }: RunIdentity) =>
  classifier
    ? `"${classifier.summary}" with ${classifier.checksum ? `checksum ${classifier.checksum.slice(0, 12)}` : `id ${classifier.id}`}`
    : 'an imported report';

const getClassifierKey = ({ classifier }: RunIdentity) => classifier?.checksum ?? classifier?.id;

/**
 * Describes how `a` and `b` differ, as in `--rule: stored "default", requested "paper"`. `labels` name the two
 * sides. Returns an empty array if they can be part of one run.
 */
export function describeRunDifferences(
  a: RunIdentity,
  b: RunIdentity,
  labels = ['stored', 'requested'],
): string[] {
  const formatDifference = (subject: string, valueA: string, valueB: string) =>
    `${subject}: ${labels[0]} ${valueA}, ${labels[1]} ${valueB}`;
  const differences =
    getClassifierKey(a) === getClassifierKey(b)
      ? []
      : [formatDifference('classifier', describeClassifier(a), describeClassifier(b))];
  const [hostA, hostB] = [a, b].map(({ hostClassifier }) => ({ classifier: hostClassifier }));
  if (getClassifierKey(hostA) !== getClassifierKey(hostB)) {
    const describeHost = (host: RunIdentity) => (host.classifier ? describeClassifier(host) : 'unset');
    differences.push(formatDifference('--host-classifier', describeHost(hostA), describeHost(hostB)));
  }
  if (!a.settings || !b.settings) return differences;
  const [settingsA, settingsB]: Settings[] = [a.settings, b.settings];
  for (const key of listResultAffectingKeys(classifySettings)) {
    if (isDeepStrictEqual(settingsA[key], settingsB[key])) continue;
    // A switch that is on by default is known to the user by its --no- flag.
    const isNegated =
      classifySettings.shape[key as keyof ClassifySettings].safeParse(undefined).data === true;
    const [valueA, valueB] = [settingsA[key], settingsB[key]].map((value) =>
      formatValue(isNegated ? !value : value),
    );
    differences.push(formatDifference(formatFlag(key, !isNegated), valueA, valueB));
  }
  return differences;
}

/** Returns a sentence for each group of `samples` whose classifier or settings differ from those of the first. */
export function describeMixedRuns(samples: (RunIdentity & { sample: string })[]): string[] {
  const [first] = samples;
  const groups = Map.groupBy(samples, (other) =>
    describeRunDifferences(other, first, ['these have', `${first.sample} has`]).join('; '),
  );
  groups.delete('');
  return Array.from(groups, ([differences, group]) => {
    const names = formatTruncatedList(
      group.map(({ sample }) => sample),
      MAX_LISTED_SAMPLES,
    );
    return `The results of ${names} differ in classifier or settings from that of ${first.sample} (${differences}).`;
  });
}

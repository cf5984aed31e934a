/** What a user should check before relying on a run, beyond the warnings that its results record. */
import { divideOrZero, formatCount, formatTruncatedList } from '../../../worker/contract/common/format.ts';

/** With fewer reads, a taxon at 1% may be missed by chance. */
const MIN_READS = 500;
const MIN_FRACTION_OF_MEDIAN_READS = 0.1;
const MIN_CLASSIFIED_FRACTION = 0.5;
const MAX_LISTED_SAMPLES = 5;

export interface SampleSummary {
  name: string;
  reads: number;
  classifiedCount: number;
  isControl: boolean;
  /** Whether the samples are grouped by a metadata column in which this one has no value. */
  lacksGroup: boolean;
}

export interface Concern {
  text: string;
  /** The screen on which to act on it. */
  link: { to: string; label: string };
}

export function listConcerns(allSamples: SampleSummary[], usesStarter: boolean): Concern[] {
  const samples = allSamples.filter(({ isControl }) => !isControl);
  const depths = samples.map(({ reads }) => reads).sort((a, b) => a - b);
  const medianReads = depths[depths.length >> 1] ?? 0;
  const minReads = Math.ceil(Math.max(MIN_READS, MIN_FRACTION_OF_MEDIAN_READS * medianReads));
  const describe = (isAffected: (sample: SampleSummary) => boolean, text: string, link: Concern['link']) => {
    const names = samples.filter(isAffected).map(({ name }) => name);
    return names.length
      ? [{ text: `${text}: ${formatTruncatedList(names, MAX_LISTED_SAMPLES)}.`, link }]
      : [];
  };
  const starterConcern = {
    text: 'The starter reference lacks most uncultured taxa. For publication, classify with a current SILVA, GTDB or RDP release.',
    link: { to: '/references', label: 'References' },
  };
  return [
    ...describe(
      ({ reads }) => reads < minReads,
      `Under ${formatCount(minReads)} reads, too few to detect rare taxa`,
      { to: '/study', label: 'Study' },
    ),
    ...describe(
      ({ reads, classifiedCount }) =>
        reads > 0 && divideOrZero(classifiedCount, reads) < MIN_CLASSIFIED_FRACTION,
      'Most reads are unclassified, or were removed',
      { to: '/results', label: 'Results' },
    ),
    ...describe(({ lacksGroup }) => lacksGroup, 'No group in the metadata, so left out of the tests', {
      to: '/samples',
      label: 'Samples',
    }),
    ...(usesStarter ? [starterConcern] : []),
  ];
}

/** The first section of a report on shotgun samples: which species are present. */
import { formatPercent, formatTruncatedList, pluralize } from '../../contract/common/format.ts';
import {
  describeVerdict,
  formatBreadth,
  formatDepth,
  formatIdentity,
  formatOrganismName,
  isDetected,
  STATUS_TITLES,
} from '../../contract/data/profile.ts';
import type { Block, Section } from '../../figures/common/section.ts';
import { createCoverageFigure } from '../../figures/study/coverage.ts';
import { countHostReads, type Study, type StudySample } from '../../study/study.ts';

const MAX_LISTED_ORGANISMS = 20;
const MAX_LISTED_UNSUPPORTED = 5;
/** With more samples, each gets a line and not a table. */
const MAX_DETAILED_SAMPLES = 12;
/** The report of a single sample plots the coverage of this many organisms. */
const MAX_PLOTS = 3;
const MIN_UNSUPPORTED_READS = 10;

const METHODS =
  'Species verdicts were made from all reads of a sample: average nucleotide identity was estimated from exact k-mer matches, ' +
  'allowing for read errors, and species were accepted greedily if their identity and breadth of ' +
  'coverage supported them. Reads of an organism that the reference lacks were assigned to a higher rank. The match cut-off ' +
  'followed each species’ typical match rate unless one was set. Tied reads were shared by expectation-maximization, and ' +
  'abundances in the findings were corrected for genome length.';

function summarizeSample(sample: StudySample): string {
  const { taxonomy, profile, info } = sample.result;
  const formatList = (status: string) => {
    const verdicts = profile!.species.filter((verdict) => verdict.status === status);
    const names = verdicts.map(
      (verdict) => `${formatOrganismName(taxonomy, verdict)} (${formatPercent(verdict.relativeAbundance)})`,
    );
    return names.slice(0, 5).join('; ') + (names.length > 5 ? `; and ${names.length - 5} more` : '');
  };
  const [present, related] = [formatList('present'), formatList('related')];
  const hostReads = countHostReads(sample);
  const sentences = [
    present ? `Present: ${present}.` : 'No species of the reference database is present.',
    related && `Not identified to species: ${related}.`,
    hostReads && `Host: ${formatPercent(hostReads / info.reads)} of reads.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function describeSample(sample: StudySample, isOnlySample: boolean): Block[] {
  const { taxonomy, profile } = sample.result;
  const organisms = profile!.species.filter(isDetected);
  const unsupported = profile!.species.filter(
    (verdict) => !isDetected(verdict) && verdict.bestMatchReads >= MIN_UNSUPPORTED_READS,
  );
  const rows = organisms
    .slice(0, MAX_LISTED_ORGANISMS)
    .map((verdict) => [
      formatOrganismName(taxonomy, verdict),
      STATUS_TITLES[verdict.status],
      formatPercent(verdict.relativeAbundance),
      Math.round(verdict.reads),
      formatIdentity(verdict),
      formatDepth(verdict.depth),
      `${formatBreadth(verdict.breadth)} (${formatBreadth(verdict.expectedBreadth)})`,
    ]);
  const header = [
    'Organism',
    'Verdict',
    'Cells',
    'Reads',
    'Identity (95% interval)',
    'Depth',
    'Breadth (expected)',
  ];
  const unsupportedNames = formatTruncatedList(
    unsupported.map(({ taxon }) => taxonomy.names[taxon]),
    MAX_LISTED_UNSUPPORTED,
  );
  const blocks: Block[] = [`Sample “${sample.name}”. ${summarizeSample(sample)}`];
  if (rows.length) blocks.push({ table: [header, ...rows] });
  if (organisms.length > rows.length)
    blocks.push(`The profile export lists ${pluralize(organisms.length - rows.length, 'further organism')}.`);
  if (unsupported.length) blocks.push(`Matched by some reads, but not supported: ${unsupportedNames}.`);
  for (const verdict of isOnlySample ? organisms.slice(0, MAX_PLOTS) : []) {
    blocks.push(describeVerdict(taxonomy, verdict));
    if (verdict.genome)
      blocks.push((theme) => createCoverageFigure(verdict, taxonomy.names[verdict.taxon], theme));
  }
  return blocks;
}

/** Undefined if no sample has a species profile. */
export function buildFindingsSection(study: Study): Section | undefined {
  const samples = study.samples.filter(({ result }) => result.profile);
  if (samples.length === 0) return undefined;
  const blocks =
    samples.length > MAX_DETAILED_SAMPLES
      ? [
          {
            table: [
              ['Sample', 'Findings'],
              ...samples.map((sample) => [sample.name, summarizeSample(sample)]),
            ],
          },
        ]
      : samples.flatMap((sample) => describeSample(sample, samples.length === 1));
  return {
    title: 'Findings',
    blocks: [
      'Abundances here are percentages of the cells of detected organisms: reads corrected for genome length.',
      ...blocks,
    ],
    methods: METHODS,
  };
}

/** The species profile of a shotgun sample: a verdict and an abundance for each species with matching reads. */
import * as z from 'zod';
import { formatPercent, formatTruncatedList, pluralize } from '../common/format.ts';
import type { Taxonomy } from './taxonomy.ts';

/** A genome's coverage is reported in this many equal parts. */
export const COVERAGE_BIN_COUNT = 128;

const speciesVerdictSchema = z.object({
  /** The reference species. */
  taxon: z.int(),
  status: z.enum(['present', 'related', 'unsupported']),
  /** Why it is not present. */
  cause: z.enum(['divergent', 'indistinguishable', 'spill-over', 'narrow', 'mobile', 'weak']).optional(),
  /** Where its reads stop: the species if it is present, and otherwise an ancestor or the root. */
  supportedTaxon: z.int(),
  /** The detected species that shares the most reads with it. */
  neighbour: z.int().optional(),
  /** The reads that it matches better than every detected species does. */
  bestMatchReads: z.number(),
  /** The organism's reads, including its part of those that tie. 0 if unsupported. */
  reads: z.number(),
  /** Fraction of the cells of all detected organisms. 0 if unsupported. */
  relativeAbundance: z.number(),
  /** Estimated average nucleotide identity to the reference, and its 95% interval. From 0 to 1. */
  identity: z.number(),
  identityInterval: z.tuple([z.number(), z.number()]),
  /** The identity that the species requires. */
  minIdentity: z.number(),
  /** Mean number of reads over a base of the genome. */
  depth: z.number(),
  /** Fraction of the genome under a read, and that fraction if the reads were spread over all of it. */
  breadth: z.number(),
  expectedBreadth: z.number(),
  genomeLength: z.number(),
  /** The closest genome: by bin, the percent of its sampled k-mers that the sample has; null without any. */
  genome: z
    .object({
      name: z.string(),
      observedPercents: z.array(z.number().nullable()),
      expectedPercent: z.number(),
    })
    .optional(),
});
export type SpeciesVerdict = z.output<typeof speciesVerdictSchema>;

/** The `profile` document of a result. */
export const profileSchema = z.object({
  /** Per base, from the quality scores, or inferred for long reads without any. Absent if neither applies. */
  errorRate: z.number().optional(),
  /** Detected organisms by falling abundance, and then the unsupported species by falling read count. */
  species: z.array(speciesVerdictSchema),
});
export type Profile = z.output<typeof profileSchema>;

export const isDetected = ({ status }: SpeciesVerdict) => status !== 'unsupported';

/** Whether the species is unsupported because its reads cover a small part of its genome. */
export const hasNarrowCoverage = ({ cause }: SpeciesVerdict) => cause === 'narrow' || cause === 'mobile';

export const STATUS_TITLES: Record<SpeciesVerdict['status'], string> = {
  present: 'Present',
  related: 'Related organism',
  unsupported: 'Unsupported',
};

/** The organism's name: "Neisseria sp., closest to N. gonorrhoeae" for a related one. */
export function formatOrganismName({ names, ranks }: Taxonomy, verdict: SpeciesVerdict): string {
  const { taxon, supportedTaxon, status } = verdict;
  const species = names[taxon];
  if (status !== 'related') return species;
  if (!supportedTaxon) return `Unknown organism, closest to ${species}`;
  const clade = names[supportedTaxon];
  const isBinomial = ranks[supportedTaxon] === 'genus' && species.startsWith(`${clade} `);
  return `${clade} sp., closest to ${isBinomial ? `${clade[0]}.${species.slice(clade.length)}` : species}`;
}

export function formatIdentity({ identity, identityInterval: [low, high] }: SpeciesVerdict): string {
  return `${formatPercent(identity)} (${(100 * low).toFixed(1)}–${(100 * high).toFixed(1)})`;
}

export const formatDepth = (depth: number) => `${Number(depth.toPrecision(depth < 10 ? 2 : 3))}×`;

/** Rounds small fractions to two significant digits, so that a low breadth is not shown as 0. */
export const formatBreadth = (breadth: number) =>
  `${Number((100 * breadth).toPrecision(breadth < 0.995 ? 2 : 3))}%`;

/** A few words for a table cell. Empty for a species that is present. */
export function formatVerdictFlag({ names }: Taxonomy, { cause, neighbour }: SpeciesVerdict): string {
  const flags = {
    divergent: 'related organism',
    indistinguishable: 'species cannot be told apart',
    'spill-over': `unsupported: spill-over from ${names[neighbour ?? 0]}`,
    narrow: 'unsupported: narrow coverage',
    mobile: 'unsupported: mobile element of another organism',
    weak: 'unsupported: weak matches',
  };
  return cause ? flags[cause] : '';
}

const MIN_WARNING_READS = 20;

/** Warns of species with many reads on a small part of the genome, which no detected relative accounts for. */
export function formatNarrowWarning({ names }: Taxonomy, { species }: Profile): string | undefined {
  const narrow = species.filter(
    ({ cause, bestMatchReads, supportedTaxon }) =>
      cause === 'narrow' && !supportedTaxon && bestMatchReads >= MIN_WARNING_READS,
  );
  if (narrow.length === 0) return undefined;
  const list = formatTruncatedList(
    narrow.map(({ taxon }) => names[taxon]),
    5,
  );
  return `The reads of ${list} all match one short stretch of the genome, and are left unclassified. That is typical of a shared gene, a vector or an adapter.`;
}

/** The verdict in one sentence. */
export function describeVerdict(taxonomy: Taxonomy, verdict: SpeciesVerdict): string {
  const { taxon, neighbour = 0, cause, minIdentity, identity } = verdict;
  const { names } = taxonomy;
  const species = names[taxon];
  const reads = pluralize(Math.round(isDetected(verdict) ? verdict.reads : verdict.bestMatchReads), 'read');
  const identityText = `${formatIdentity(verdict)} identity`;
  const coverage = `${formatBreadth(verdict.breadth)} of the genome, where ${formatBreadth(verdict.expectedBreadth)} is expected`;
  switch (cause) {
    case undefined: {
      const caveat =
        verdict.identityInterval[0] < minIdentity && identity < 1
          ? ', though a close relative cannot be ruled out'
          : '';
      return `${species} is present${caveat}: ${reads} at ${identityText} over ${coverage} at a depth of ${formatDepth(verdict.depth)}.`;
    }
    case 'divergent':
      return `A relative of ${species} that the reference database lacks is present: ${reads} at ${identityText}, below the ${formatPercent(minIdentity)} that the species requires.`;
    case 'indistinguishable':
      return `${species} or a close relative is present: another species of the reference database matches its ${reads} about as well.`;
    case 'spill-over':
      return `${species} is not supported: ${reads} matched it best, no more than the ${names[neighbour]} in this sample explains.`;
    case 'narrow':
      return `${species} is not supported: its ${reads} covered ${coverage}, which is typical of a plasmid, a conserved gene or an adapter.`;
    case 'mobile':
      return `${species} is not supported: its ${reads} cover a small part of the genome at the depth of another organism in this sample, as a plasmid or transposon of that organism does.`;
    case 'weak':
      return `${species} is not supported: ${reads} had only short matches, as unrelated DNA does.`;
  }
}

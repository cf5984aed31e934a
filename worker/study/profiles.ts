/** Views of the species profiles of shotgun samples. */
import { InputError } from '../contract/common/failure.ts';
import { formatTruncatedList } from '../contract/common/format.ts';
import { sum } from '../contract/common/numbers.ts';
import type { TableRow } from '../contract/data/study.ts';
import {
  formatOrganismName,
  formatVerdictFlag,
  isDetected,
  type Profile,
  type SpeciesVerdict,
  hasNarrowCoverage,
} from '../contract/data/profile.ts';
import { ROOT, truncateAtRank, type Taxonomy } from '../contract/data/taxonomy.ts';
import type { Study, StudySample } from './study.ts';

export function requireProfile({ name, result }: StudySample): Profile {
  if (result.profile) return result.profile;
  throw new InputError(
    `Sample "${name}" has no species profile. Classify its reads with this version against a CoMeta classifier of genomes, by the default rule and descent.`,
  );
}

interface ProfileRow extends Pick<SpeciesVerdict, 'status' | 'reads' | 'relativeAbundance'> {
  /** An ancestor of the reference species, for a related organism or a sum. */
  taxon: number;
  /** Absent for a sum over a clade. */
  verdict?: SpeciesVerdict;
}

/** One row for each species. With `rank`, the organisms that are classified to a higher rank are summed by clade. */
export function sumProfileAtRank(taxonomy: Taxonomy, { species }: Profile, rank?: string): ProfileRow[] {
  const cut = truncateAtRank(taxonomy, rank);
  const rows: ProfileRow[] = [];
  const clades = new Map<number, ProfileRow>();
  for (const verdict of species) {
    const { status, reads, relativeAbundance } = verdict;
    const taxon = status === 'related' ? verdict.supportedTaxon : verdict.taxon;
    const isSummed = cut[verdict.taxon] !== verdict.taxon;
    if (isSummed && !isDetected(verdict)) continue;
    if (!isSummed || cut[taxon] !== cut[verdict.taxon] || cut[taxon] === ROOT) {
      rows.push({ taxon, status, reads, relativeAbundance, verdict });
      continue;
    }
    const row = clades.getOrInsert(cut[taxon], {
      taxon: cut[taxon],
      status: 'present',
      reads: 0,
      relativeAbundance: 0,
    });
    row.reads += reads;
    row.relativeAbundance += relativeAbundance;
  }
  return [...clades.values(), ...rows].sort((a, b) => b.relativeAbundance - a.relativeAbundance);
}

/** By taxon of the study: the sum of `field` over the organisms of `sample` within it. Zero without a profile. */
export function sumProfileByClade(
  { parents }: Taxonomy,
  sample: StudySample,
  field: 'reads' | 'relativeAbundance',
): Float64Array {
  const sums = new Float64Array(parents.length);
  for (const verdict of sample.result.profile?.species.filter(isDetected) ?? []) {
    for (let taxon = sample.studyTaxonIndices[verdict.supportedTaxon]; taxon >= ROOT; taxon = parents[taxon])
      sums[taxon] += verdict[field];
  }
  return sums;
}

/**
 * Returns `sample` with the counts that its detected organisms would have if all genomes were equally long. They
 * add up to those organisms' reads, and no threshold changes them.
 */
export function toCellCounts({ parents }: Taxonomy, sample: StudySample): StudySample {
  const organisms = requireProfile(sample).species.filter(isDetected);
  const totalReads = sum(organisms.map(({ reads }) => reads));
  const counts = new Map<number, number>([[ROOT, 0]]);
  for (const { supportedTaxon, relativeAbundance } of organisms) {
    const count = Math.max(1, Math.round(relativeAbundance * totalReads));
    for (let taxon = sample.studyTaxonIndices[supportedTaxon]; taxon >= ROOT; taxon = parents[taxon])
      counts.set(taxon, (counts.get(taxon) ?? 0) + count);
  }
  const taxa = Int32Array.from(counts.keys()).sort().slice(1);
  const { result } = sample;
  return {
    ...sample,
    result: { ...result, info: { ...result.info, reads: counts.get(ROOT)!, unclassifiedByReason: [] } },
    histogram: {
      taxa,
      starts: new Uint32Array(taxa.length + 1).map((_, row) => row),
      percents: new Uint8Array(taxa.length).fill(100),
      cumulativeCounts: Float64Array.from(taxa, (taxon) => counts.get(taxon)!),
    },
  };
}

/** Returns the profile of `sample` with its taxa indexed as in the study. */
export function getStudyProfile({
  result: { profile },
  studyTaxonIndices,
}: StudySample): Profile | undefined {
  const species = profile?.species.map((verdict) => ({
    ...verdict,
    taxon: studyTaxonIndices[verdict.taxon],
    supportedTaxon: studyTaxonIndices[verdict.supportedTaxon],
    neighbour: verdict.neighbour && studyTaxonIndices[verdict.neighbour],
  }));
  return species && { ...profile, species };
}

type FlaggedRow = Pick<TableRow, 'kind' | 'label' | 'counts' | 'flag'>;

/** Fewer unsupported reads are not worth a flag. */
const MIN_FLAGGED_READS = 10;

/**
 * Flags the rows that contain the reads of a related organism, or of a species with narrow coverage. A row that is
 * mostly one related organism takes its name. `getRow` returns the row that counts the reads of a taxon.
 */
export function flagRows(
  { taxonomy, samples }: Study,
  getRow: (taxon: number) => FlaggedRow | undefined,
): void {
  const findings = samples.flatMap((sample) =>
    (getStudyProfile(sample)?.species ?? [])
      .filter(
        (verdict) =>
          verdict.status === 'related' ||
          (hasNarrowCoverage(verdict) && verdict.bestMatchReads >= MIN_FLAGGED_READS),
      )
      .map((verdict) => ({ verdict, sample: sample.name, name: formatOrganismName(taxonomy, verdict) })),
  );
  for (const [row, rowFindings] of Map.groupBy(findings, ({ verdict }) => getRow(verdict.supportedTaxon))) {
    if (!row) continue;
    const groups = [...Map.groupBy(rowFindings, ({ name }) => name)];
    const flags = groups.map(([name, group]) => {
      const sampleNames =
        samples.length > 1
          ? ` in ${formatTruncatedList(
              group.map(({ sample }) => sample),
              3,
            )}`
          : '';
      return `${name} (${formatVerdictFlag(taxonomy, group[0].verdict)})${sampleNames}`;
    });
    row.flag = flags.join('; ');
    const related = groups.filter(([, [{ verdict }]]) => verdict.status === 'related');
    if (row.kind !== 'unresolved' || related.length !== 1) continue;
    const [[name, group]] = related;
    if (sum(group.map(({ verdict }) => verdict.reads)) > sum(row.counts) / 2) row.label = name;
  }
}

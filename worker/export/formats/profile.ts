import { formatOrganismName, formatVerdictFlag, type SpeciesVerdict } from '../../contract/data/profile.ts';
import { formatLineage } from '../../contract/data/taxonomy.ts';
import type { Cell } from '../../figures/common/figure.ts';
import type { StudySample } from '../../study/study.ts';
import { requireProfile, sumProfileAtRank } from '../../study/profiles.ts';
import { formatTableChunks, type FileFormat } from '../format.ts';

const HEADER =
  'sample taxon rank lineage status reads relative_abundance identity depth breadth expected_breadth identity_low identity_high closest_species closest_genome genome_length best_match_reads flag';

const round = (value: number) => Number(value.toPrecision(4));

/** The header, then a row for each species of each sample. */
export function* generateProfileCells(samples: StudySample[], rank?: string): Generator<Cell[]> {
  const profiles = samples.map(requireProfile);
  yield HEADER.split(' ');
  for (const [index, { name, result }] of samples.entries()) {
    const { taxonomy } = result;
    const listEvidence = (verdict: SpeciesVerdict) => [
      ...[
        verdict.identity,
        verdict.depth,
        verdict.breadth,
        verdict.expectedBreadth,
        ...verdict.identityInterval,
      ].map(round),
      ...[
        taxonomy.names[verdict.taxon],
        verdict.genome?.name ?? '',
        verdict.genomeLength,
        verdict.bestMatchReads,
      ],
      formatVerdictFlag(taxonomy, verdict),
    ];
    yield* sumProfileAtRank(taxonomy, profiles[index], rank).map(
      ({ taxon, status, reads, relativeAbundance, verdict }) => [
        ...[name, verdict ? formatOrganismName(taxonomy, verdict) : taxonomy.names[taxon]],
        ...[taxon ? taxonomy.ranks[taxon] : '', formatLineage(taxonomy, taxon), status],
        ...[Math.round(reads), Number(relativeAbundance.toPrecision(9))],
        ...(verdict ? listEvidence(verdict) : Array<string>(11).fill('')),
      ],
    );
  }
}

export default (function* writeProfile({ samples }, settings) {
  yield* formatTableChunks(generateProfileCells(samples, settings.rank), settings);
} satisfies FileFormat);

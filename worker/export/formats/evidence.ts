import { readEvidence } from '../../methods/cometa/index/stored.ts';
import { InputError } from '../../contract/common/failure.ts';
import { divideOrZero } from '../../contract/common/format.ts';
import { hasNarrowCoverage } from '../../contract/data/profile.ts';
import { getCountsAtThreshold } from '../../contract/data/result.ts';
import { formatLineage } from '../../contract/data/taxonomy.ts';
import { resolveThreshold } from '../../study/study.ts';
import { formatTsv } from '../../io/delimited.ts';
import type { FileFormat } from '../format.ts';

const HEADER =
  'sample lineage rank reads kmers kmers_seen share_seen own_kmers own_kmers_seen own_share_seen one_spot';

const NO_EVIDENCE_MESSAGE =
  'no evidence by taxon: a count table gives copies of sequences, not the reads whose k-mers it counts. The read-evidence format has each sequence’s matches.';

const roundFraction = (numerator: number, denominator: number) =>
  Number(divideOrZero(numerator, denominator).toPrecision(4));

export default (function* writeEvidence(study, settings, context) {
  const evidence = study.samples.map(({ result }) => readEvidence(result));
  const countTableSamples = study.samples.filter(({ result }) => result.info.settings?.counts);
  if (countTableSamples.length === study.samples.length)
    throw new InputError(`These samples have ${NO_EVIDENCE_MESSAGE}`);
  for (const { name } of countTableSamples) context.warn(`${name} has ${NO_EVIDENCE_MESSAGE}`);
  yield formatTsv([HEADER.split(' ')]);
  for (const [i, sample] of study.samples.entries()) {
    const { taxonomy, histogram, info, profile } = sample.result;
    const { clade } = getCountsAtThreshold(
      taxonomy,
      histogram,
      info.reads,
      resolveThreshold(sample, settings.confidence),
    );
    const narrowSpecies = new Set(profile?.species.filter(hasNarrowCoverage).map(({ taxon }) => taxon));
    const listedEvidence = evidence[i].filter(
      ({ taxon }) =>
        (clade[taxon] || narrowSpecies.has(taxon)) &&
        taxonomy.ranks[taxon] === (settings.rank ?? taxonomy.ranks[taxon]),
    );
    yield formatTsv(
      listedEvidence.map(
        ({ taxon, kmers, observedKmers, uniqueKmers, observedUniqueKmers, lowCoverageBreadth }) => [
          ...[sample.name, formatLineage(taxonomy, taxon), taxonomy.ranks[taxon], clade[taxon]],
          ...[kmers, observedKmers, roundFraction(observedKmers, kmers)],
          ...[uniqueKmers, observedUniqueKmers, roundFraction(observedUniqueKmers, uniqueKmers)],
          lowCoverageBreadth || narrowSpecies.has(taxon) ? 'yes' : 'no',
        ],
      ),
    );
  }
} satisfies FileFormat);

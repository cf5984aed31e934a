import { MIN_K, MAX_K } from '../contract/data/cometa.ts';
import { ENCODING_TITLES, MAX_ENCODING_K } from '../contract/data/encoding.ts';
import { getDefaultRank } from '../contract/data/study.ts';
import type { Taxonomy } from '../contract/data/taxonomy.ts';
import { DEFAULT_K, type ValidateParams } from '../contract/jobs/validate.ts';
import { getConfigurationId, type Configuration } from '../contract/data/validation.ts';
import { findRank } from '../taxonomy/tree.ts';

/** Returns `requestedRanks` as the taxonomy spells them, or the default rank. */
export function resolveRanks(taxonomy: Taxonomy, requestedRanks?: string[]): string[] {
  if (requestedRanks) return [...new Set(requestedRanks.map((rank) => findRank(taxonomy, rank)))];
  return [getDefaultRank(taxonomy.rankOrder)];
}

function* generatePcmerConfigurations(params: ValidateParams) {
  for (const encoding of params.encoding) {
    for (const requestedK of params.k ?? [undefined]) {
      for (const model of params.model) {
        const k =
          encoding === 'walkim'
            ? null
            : (requestedK ?? DEFAULT_K[model === 'neighbours' ? model : 'learner']);
        yield { method: 'pcmer', encoding, k, model, matchCutoff: null } as const;
      }
    }
  }
}

function* generateCometaConfigurations(params: ValidateParams) {
  for (const k of params.cometaK ?? params.k ?? [DEFAULT_K.cometa]) {
    for (const matchCutoff of params.matchCutoff) {
      yield { method: 'cometa', encoding: null, k, model: null, matchCutoff } as const;
    }
  }
}

/** Returns the distinct configurations of the grid, in report order. */
export function expandGrid(params: ValidateParams, ranks: string[]): Configuration[] {
  const configurations = params.method
    .flatMap((method) => [
      ...(method === 'pcmer' ? generatePcmerConfigurations(params) : generateCometaConfigurations(params)),
    ])
    .flatMap((configuration): Configuration[] => ranks.map((rank) => ({ ...configuration, rank })));
  return [
    ...new Map(
      configurations.map((configuration) => [getConfigurationId(configuration), configuration]),
    ).values(),
  ];
}

/** Returns an error message if the configuration's settings are incompatible. */
export function findSettingsConflict({ encoding, k, model }: Configuration): string | undefined {
  if (!encoding) return k! < MIN_K ? `CoMeta takes k from ${MIN_K} to ${MAX_K}.` : undefined;
  if (k && k > MAX_ENCODING_K) return `${ENCODING_TITLES[encoding]} takes k up to ${MAX_ENCODING_K}.`;
  if (model === 'neighbours' && encoding !== 'pcmer') return 'Nearest neighbours works only on PC-mer.';
}

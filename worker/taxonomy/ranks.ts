/** Converts labels to lineages by inferring a rank for each level that has none in its file. */
import { InputError } from '../contract/common/failure.ts';
import type { RankSource } from '../contract/data/reference.ts';
import type { Lineage } from '../contract/data/taxonomy.ts';
import { DOMAINS, TOP_LEVEL_NAME_PATTERN, type Label } from './label.ts';
import { normalizeSpecies } from './species-names.ts';

const STANDARD_RANKS = ['kingdom', 'phylum', 'class', 'order', 'family', 'genus', 'species'];

const getDepth = ({ levels }: Label) => levels.findLastIndex(([, name]) => name) + 1;
const getTopLevelName = ({ levels }: Label) => levels[0]?.[1] ?? '';

/**
 * Returns the top-level names under which position determines the standard ranks. All lineages under a name
 * are decided together, or one taxon could get two ranks: a single lineage that is too deep shows that levels
 * were inserted.
 */
function findPositionalRoots(labels: Label[]): Set<string> {
  const positionalRoots = new Set<string>();
  for (const [rootName, rootLabels] of Map.groupBy(labels, getTopLevelName)) {
    const unranked = rootLabels.filter(({ levels }) => levels.some(([rank, name]) => name && !rank));
    const fitsStandardRanks = unranked.every(
      (label) => getDepth(label) <= (label.positionalRankCount ?? STANDARD_RANKS.length),
    );
    if (
      fitsStandardRanks &&
      (TOP_LEVEL_NAME_PATTERN.test(rootName) ||
        unranked.some((label) => getDepth(label) > STANDARD_RANKS.indexOf('genus')))
    )
      positionalRoots.add(rootName);
  }
  return positionalRoots;
}

/** In descending order of reliability. */
const RANK_SOURCES: RankSource[] = ['files', 'user', 'position', 'unnamed'];

export class RankResolver {
  /** The least reliable source used for any rank. */
  source: RankSource = 'files';
  /** The rank of each position in the deepest lineage that has an unranked level. */
  levels: string[] = [];
  private readonly positionalRoots: Set<string>;
  private readonly ranksByLineage: Map<string, string>;
  private readonly userRanks: string[] | undefined;

  constructor(labels: Label[], ranksByLineage: Map<string, string>, userRanks?: string[]) {
    this.positionalRoots = findPositionalRoots(labels);
    this.ranksByLineage = ranksByLineage;
    this.userRanks = userRanks;
  }

  private resolveRank(label: Label, depth: number): string {
    const formatPath = () =>
      label.levels
        .slice(0, depth + 1)
        .map(([, name]) => name)
        .join(';');
    const candidates = [
      this.ranksByLineage.size ? this.ranksByLineage.get(formatPath()) : undefined,
      this.userRanks?.[depth],
      !this.userRanks && this.positionalRoots.has(getTopLevelName(label)) ? STANDARD_RANKS[depth] : undefined,
      `level ${depth + 1}`,
    ];
    const sourceIndex = candidates.findIndex(Boolean);
    if (sourceIndex > RANK_SOURCES.indexOf(this.source)) this.source = RANK_SOURCES[sourceIndex];
    return candidates[sourceIndex]!;
  }

  resolveLineage(label: Label): Lineage {
    const levels = label.levels.slice(0, getDepth(label));
    // A group's rank is its grouping criterion, such as "file", unless the user specified a rank name.
    if (label.isGroup && levels.length && this.userRanks?.length === 1)
      return [[this.userRanks[0], levels[0][1]]];
    const lineage = levels.map(([explicitRank, name], depth): Lineage[number] => {
      const isDomain = depth === 0 && !label.isGroup && DOMAINS.test(name);
      if (isDomain && !explicitRank && STANDARD_RANKS.indexOf(this.userRanks?.[0] ?? '') > 0)
        throw new InputError(
          `The lineages start with the domain ${name}, but --ranks starts with "${this.userRanks![0]}".`,
        );
      return [isDomain ? 'domain' : (explicitRank ?? (name && this.resolveRank(label, depth))), name];
    });
    if (levels.length > this.levels.length && levels.some(([explicitRank, name]) => name && !explicitRank)) {
      this.levels = lineage.map(([rank], depth) => rank || this.resolveRank(label, depth));
    }
    normalizeSpecies(lineage);
    return lineage.filter(([, name]) => name);
  }
}

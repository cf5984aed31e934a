/** Builds a reference's taxonomy from the labels of its sequences. */
import { InputError } from '../contract/common/failure.ts';
import { formatCount } from '../contract/common/format.ts';
import { LIMITS } from '../contract/common/limits.ts';
import type { RankSource } from '../contract/data/reference.ts';
import { ROOT, type Taxonomy } from '../contract/data/taxonomy.ts';
import type { Label } from './label.ts';
import type { ReferenceEntry } from './labelling.ts';
import { RankResolver } from './ranks.ts';
import { TreeBuilder } from './tree.ts';

interface LabelTree {
  taxonomy: Taxonomy;
  /** Taxon of each entry; the root if it has no valid label, or only placeholders. */
  taxa: Int32Array;
  labelErrors: { entry: ReferenceEntry; cause: string }[];
  dialects: string[];
  rankSource: RankSource;
  levels: string[];
}

function validateLabel(label: Label | undefined): string | undefined {
  if (label?.errorMessage) return label.errorMessage;
  if (!label?.levels.some(([, name]) => name)) return 'it has no taxonomy: there is no label in its header';
  if (label.levels.some(([, name]) => /\p{Cc}/u.test(name))) return 'its label contains a control character';
  if (label.levels.some(([, name]) => name.includes('\uFFFD')))
    return 'its label is not UTF-8 text: save the file as UTF-8';
}

export function buildLabelTree(
  entries: ReferenceEntry[],
  listedRanks: Map<string, string>,
  ranks: string[] | undefined,
  isPlaceholder: (name: string, parentName: string) => boolean,
): LabelTree {
  const errorsByLabel = new Map(
    new Set(entries.map((entry) => entry.label)).values().map((label) => [label, validateLabel(label)]),
  );
  const labels = [...errorsByLabel.keys()].filter((label): label is Label => !errorsByLabel.get(label));
  const namer = new RankResolver(labels, listedRanks, ranks);
  // Taxids are used only if all labels have them: otherwise they would separate NCBI taxa from the same taxa
  // in another file's lineages.
  const hasNcbiTaxids = labels.every((label) => label.taxids);
  const builder = new TreeBuilder();
  const nodesByLabel = new Map<Label | undefined, number>();
  for (const label of labels) {
    const createLabelError = (cause: string) =>
      new InputError(
        cause,
        entries.find((entry) => entry.label === label),
      );
    if (label.levels.findLastIndex(([, name]) => name) >= LIMITS.taxonomyDepth)
      throw createLabelError(`its lineage is deeper than the limit of ${LIMITS.taxonomyDepth} ranks.`);
    const lineage = namer.resolveLineage(label);
    const isTaxon = (_: unknown, level: number) =>
      label.isGroup || !isPlaceholder(lineage[level][1], lineage[level - 1]?.[1] ?? '');
    const taxids = hasNcbiTaxids ? label.taxids!.filter(isTaxon) : undefined;
    nodesByLabel.set(label, builder.add(lineage.filter(isTaxon), taxids));
    if (builder.size > LIMITS.taxa + 1)
      throw createLabelError(`the reference has more than the limit of ${formatCount(LIMITS.taxa)} taxa.`);
  }
  const { taxonomy, taxonByInsertionIndex } = builder.finish();
  return {
    taxonomy,
    taxa: Int32Array.from(entries, ({ label }) => taxonByInsertionIndex[nodesByLabel.get(label) ?? ROOT]),
    labelErrors: entries
      .filter(({ label }) => errorsByLabel.get(label))
      .map((entry) => ({ entry, cause: errorsByLabel.get(entry.label)! })),
    dialects: [...new Set(labels.map((label) => label.dialect))],
    rankSource: namer.source,
    levels: namer.levels,
  };
}

/** Finds two sibling names that differ only in case or a trailing full stop, which is probably a typo. */
export function findNearDuplicateNames({ parents, names }: Taxonomy): [string, string] | undefined {
  const namesByKey = new Map<string, string>();
  for (const [taxon, name] of names.entries()) {
    const key = `${parents[taxon]} ${name.normalize('NFKC').toLowerCase().replace(/\.$/, '')}`;
    const existingName = namesByKey.get(key) ?? name;
    if (existingName !== name) return [existingName, name];
    namesByKey.set(key, name);
  }
}

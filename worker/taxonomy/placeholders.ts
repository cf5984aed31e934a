/** Recognises names that only state that the taxon at a rank is unknown. */
import type { ReferenceKind } from '../contract/data/reference.ts';

/** Matched against the name with underscores replaced by spaces. */
const PLACEHOLDER_PATTERNS = [
  /^(none|null|undefined|undetermined|not assigned|environmental samples?|-+|\?+)$/i,
  /^(uncultured|uncultivated|unidentified|unclassified|unknown|unassigned|unnamed)\b/i,
  / (unclassified|uncultured|unidentified)$/i,
  /\bmetagenomes?$/i,
  // A numbered group, such as "Incertae Sedis XI", is an identifier.
  /\bin[cs]ertae sedis\b(?! [IVX\d]+$)/i,
  /(^| )(spp?\.?|bacterium|archaeon)$/,
  // mothur's SILVA files fill an empty rank with the name above it and one of these suffixes.
  / (ph|cl|or|fa|ge)$/,
];

/** "Bacillus sp. A12" is an isolate of unknown species. Among genomes it identifies a distinct organism. */
const UNNAMED_ISOLATE = / (spp?\.|cf\.|aff\.|bacterium|archaeon) /;

export function isPlaceholder(name: string, parentName: string, kind: ReferenceKind): boolean {
  // PR2 fills an empty rank by appending X to the name above it. GTDB's "Clostridium_X" has another parent.
  if (name === `${parentName}_X` || (/_X+$/.test(parentName) && name === `${parentName}X`)) return true;
  const words = name.replaceAll('_', ' ');
  return (
    PLACEHOLDER_PATTERNS.some((pattern) => pattern.test(words)) ||
    (kind === 'marker-genes' && UNNAMED_ISOLATE.test(words))
  );
}

/** The clades that a study excludes from relative abundances and statistics. */
import type { StudySettings } from '../contract/data/study.ts';
import { getTaxonPath, isInClade, type Taxonomy } from '../contract/data/taxonomy.ts';
import { findTaxaByName } from '../taxonomy/find-taxon.ts';
import { findStudyTaxon } from './find-taxon.ts';
import type { Study } from './study.ts';

export type ExclusionSettings = Pick<StudySettings, 'host' | 'exclude' | 'keepOrganelles'>;

export interface ExcludedClade {
  taxon: number;
  /** Shown after the taxon's name. */
  reason: 'host' | 'excluded';
}

/** Not "Cyanobacteria/Chloroplast" or "Chloroplastida", which contain free-living organisms. */
const ORGANELLE_PATTERN = /^(\w__)?(chloroplasts?|mitochondri(a|on))$/i;
const BACTERIA_PATTERN = /^(\w__)?bacteria$/i;

/** 16S references file organelles among the bacteria, or beside them. A reference of genomes means them. */
function findOrganelles({ taxonomy, samples }: Study): number[] {
  const { names } = taxonomy;
  const isBacteria = (taxon: number) => BACTERIA_PATTERN.test(names[taxon]);
  const organelles = [...names.keys()].filter((taxon) => ORGANELLE_PATTERN.test(names[taxon]));
  const is16S =
    organelles.length > 0 &&
    names.some((_, taxon) => isBacteria(taxon)) &&
    samples.every(({ result }) => result.info.classifier?.reference.kind !== 'genomes');
  return organelles.filter((taxon) => is16S || getTaxonPath(taxonomy, taxon).some(isBacteria));
}

/** Returns every taxon called `text`. A comma separates several names, unless it is part of one. */
function findNamedTaxa(study: Study, text: string): number[] {
  const taxa = findTaxaByName(study.taxonomy, text);
  if (taxa.length) return taxa;
  const trees = new Set(study.samples.map(({ result }) => result.taxonomy));
  if (text.includes(',') && !trees.values().some((tree) => findTaxaByName(tree, text).length))
    return text.split(',').flatMap((name) => findNamedTaxa(study, name));
  // This throws for a name that no classifier has.
  findStudyTaxon(study, text);
  return [];
}

/** Returns disjoint clades, in taxon order. */
export function findExcludedClades(
  study: Study,
  { host, exclude, keepOrganelles }: ExclusionSettings,
): ExcludedClade[] {
  const candidates: ExcludedClade[] = [
    ...host
      .flatMap((text) => findNamedTaxa(study, text))
      .map((taxon) => ({ taxon, reason: 'host' as const })),
    ...[
      ...exclude.flatMap((text) => findNamedTaxa(study, text)),
      ...(keepOrganelles ? [] : findOrganelles(study)),
    ].map((taxon) => ({ taxon, reason: 'excluded' as const })),
  ];
  const clades: ExcludedClade[] = [];
  for (const candidate of candidates.sort((a, b) => a.taxon - b.taxon)) {
    const previous = clades.at(-1);
    if (!previous || !isInClade(study.taxonomy, candidate.taxon, previous.taxon)) clades.push(candidate);
  }
  return clades;
}

/** Returns 1 for each taxon in one of `clades`. */
export function toCladeMask({ ends }: Taxonomy, clades: ExcludedClade[]): Uint8Array {
  const mask = new Uint8Array(ends.length);
  for (const { taxon } of clades) mask.fill(1, taxon, ends[taxon]);
  return mask;
}

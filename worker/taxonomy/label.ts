/** Sequence labels as parsed from input files, and parsers for lineage strings. */

/**
 * `rank` is undefined if the file does not state it. An empty `name` is a placeholder for a missing level.
 */
export type Level = [rank: string | undefined, name: string];

export interface Label {
  /** Name of the label format, shown in the preview. */
  dialect: string;
  levels: Level[];
  /** Number of standard ranks that can be inferred from position, if fewer than all seven. */
  positionalRankCount?: number;
  /** An unresolved NCBI taxid. */
  taxid?: number;
  /** NCBI taxid of each level. */
  taxids?: number[];
  /** True if the label names a non-taxonomic group. */
  isGroup?: boolean;
  /** Set if the label is invalid. */
  errorMessage?: string;
}

export const createInvalidLabel = (errorMessage: string): Label => ({
  dialect: '',
  levels: [],
  errorMessage,
});

export function createGroupLabel(kind: string, name: string): Label {
  return { dialect: `One group for each ${kind}`, levels: [[kind, name]], isGroup: true };
}

export const DOMAINS = /^(Bacteria|Archaea|Eukaryota)$/i;

/** Top-level taxon names, which distinguish a lineage from a free-text description. */
export const TOP_LEVEL_NAMES =
  'Root|Bacteria|Archaea|Eukaryota|Eukarya|Viruses|Fungi|Metazoa|Animalia|Viridiplantae|Plantae|Chromista|Protista|Protozoa';

export const TOP_LEVEL_NAME_PATTERN = new RegExp(`^(${TOP_LEVEL_NAMES})$`, 'i');

/** Ranks by their prefix in `g__Name` or `g:Name`. The two-letter prefixes are UNITE's and RESCRIPt's. */
const RANKS_BY_PREFIX = new Map(
  Object.entries({
    d: 'domain',
    sk: 'superkingdom',
    k: 'kingdom',
    ks: 'subkingdom',
    sp: 'superphylum',
    p: 'phylum',
    ps: 'subphylum',
    pi: 'infraphylum',
    sc: 'superclass',
    c: 'class',
    cs: 'subclass',
    ci: 'infraclass',
    so: 'superorder',
    o: 'order',
    os: 'suborder',
    sf: 'superfamily',
    f: 'family',
    fs: 'subfamily',
    g: 'genus',
    s: 'species',
    sh: 'species hypothesis',
    t: 'strain',
  }),
);

const OTHER_RANKS = 'realm supergroup division subdivision infraorder tribe subtribe subgenus subspecies';
export const KNOWN_RANKS = new Set([...RANKS_BY_PREFIX.values(), ...OTHER_RANKS.split(' ')]);

const MISSING_VALUE_PATTERN = /^(NA|N\/A|#N\/A|<NA>|NaN|nan|__)$/;

/**
 * Removes quotes and missing-value markers, and replaces line breaks and tabs, which taxonomies and exports
 * cannot represent.
 */
export function cleanName(rawName: string): string {
  const trimmed = rawName.trim();
  const name = trimmed.startsWith('"') ? trimmed.replace(/^"([^"]*)"$/, '$1').trim() : trimmed;
  return MISSING_VALUE_PATTERN.test(name) ? '' : name.replace(/[\t\n\u00a0]+/g, ' ');
}

const PREFIX = /^(?:([a-z]{1,2})|D_\d+)__/i;

/** Parses `g__Name` or a bare name. SILVA's `D_5__` is a depth, not a rank. */
export function parseLevel(field: string): Level {
  const text = field.includes('"') ? cleanName(field) : field.trim();
  const [prefix = '', letters] = PREFIX.exec(text) ?? [];
  const rank = RANKS_BY_PREFIX.get(letters?.toLowerCase());
  return letters && !rank ? [undefined, cleanName(text)] : [rank, cleanName(text.slice(prefix.length))];
}

const CONFIDENCE = /\(\d{1,3}(\.\d+)?\)\s*$/;

const MIDORI_TOP_NAME = new RegExp(`^(root|(superkingdom_|domain_)?(${TOP_LEVEL_NAMES}))_\\d+$`);
const MIDORI_RANK_PREFIX = /^(superkingdom|domain|kingdom|phylum|class|order|family|genus|species)_/;

/** MIDORI ends each name with its taxid, and fills an empty rank with `RANK_` and the name of another rank. */
function normalizeMidori(levels: Level[]): Level[] {
  if (!MIDORI_TOP_NAME.test(levels[0]?.[1] ?? '')) return levels;
  const ranked = levels.filter(([, name]) => name !== 'root_1');
  const prefixesEveryRank = MIDORI_RANK_PREFIX.test(ranked[0]?.[1] ?? '');
  return ranked.map(([rank, text]) => {
    const name = (prefixesEveryRank ? text.replace(MIDORI_RANK_PREFIX, '') : text).replace(/_\d+$/, '');
    return [rank, MIDORI_RANK_PREFIX.test(name) ? '' : name];
  });
}

/** Parses semicolon-separated names, with or without rank prefixes. */
export function parseLineage(text: string): Level[] {
  if (/^[a-z]:/.test(text)) return parseSintax(text);
  let fields = text.split(text.includes(';') || !PREFIX.test(text) ? ';' : /[|,]\s*(?=[a-z]{1,2}__)/i);
  if (fields.every((field) => !field.trim() || CONFIDENCE.test(field))) {
    fields = fields.map((field) => field.replace(CONFIDENCE, ''));
  }
  if (/^\s*((r__)?Root|cellular organisms|Unassigned)\s*$/i.test(fields[0])) fields.shift();
  return normalizeMidori(fields.map(parseLevel));
}

/** PR2 maps SINTAX's letters to its own ranks. It is detected by `k:` preceding `d:`. */
const PR2_LETTERS: Record<string, string> = { k: 'domain', d: 'supergroup', p: 'division' };

/** Parses `d:Name,p:Name`. */
export function parseSintax(text: string): Level[] {
  const isPr2 = /^k:[^,]*,d:/.test(text);
  const levels = text
    .replace(/[;,]\s*$/, '')
    .split(/[,;]\s*(?=[a-z]:)/)
    .map((field): Level => {
      const rank =
        field[1] === ':' ? (isPr2 && PR2_LETTERS[field[0]]) || RANKS_BY_PREFIX.get(field[0]) : undefined;
      return [rank, cleanName(rank ? field.slice(2) : field)];
    });
  return normalizeMidori(levels);
}

/** FASTA header formats in which reference databases store labels. */
import {
  cleanName,
  createInvalidLabel,
  parseLineage,
  parseSintax,
  TOP_LEVEL_NAMES,
  type Label,
  type Level,
} from './label.ts';
import { parseOrganismName } from './species-names.ts';

interface Dialect {
  name: string;
  /** Captures the label as `text`, and the id as `id`, or as `id` and `rest` where the label splits it. */
  pattern: RegExp;
  /** The pattern also matches free-text descriptions, so it applies only if the user specified ranks. */
  needsRanks?: boolean;
  read(text: string, ranks: string[]): Partial<Label>;
}

const parseLineageLabel = (text: string) => ({ levels: parseLineage(text) });

const PR2_RANKS: Record<number, string[]> = {
  8: 'kingdom supergroup division class order family genus species'.split(' '),
  9: 'domain supergroup division subdivision class order family genus species'.split(' '),
};

function parsePr2(text: string) {
  const names = text.split('|');
  return { levels: names.map((name, depth): Level => [PR2_RANKS[names.length][depth], cleanName(name)]) };
}

/** `Root;rootrank;NAME;RANK;...`. An unclassified remainder has no rank, and is no taxon. */
function parseRdp(text: string) {
  const fields = text.split(';').map(cleanName);
  const levels = fields.flatMap((name, index): Level[] =>
    index % 2 === 0 && fields[index + 1] ? [[fields[index + 1], name]] : [],
  );
  return { levels: levels.filter(([rank]) => rank !== 'rootrank') };
}

/** BOLD lists kingdom to family, one or two ranks that most records leave empty, and genus to subspecies. */
function parseBold(text: string) {
  const names = text.split(',').map(cleanName);
  const ranks = ['kingdom', 'phylum', 'class', 'order', 'family', 'genus', 'species', 'subspecies'];
  return {
    levels: [...names.slice(0, 5), ...names.slice(-3)].map((name, depth): Level => [ranks[depth], name]),
  };
}

const parseOrganismLabel = (text: string) => ({ levels: parseOrganismName(text) });

const parseBinomialLabel = (text: string) => ({
  levels: [
    ['genus', text.split(' ')[0]],
    ['species', text],
  ] satisfies Level[],
});

/** Words that show a header to be a description of the sequence. */
const DESCRIPTION_WORDS =
  'genome|genomic|gene|sequence|rRNA|RNA|DNA|complete|partial|chromosome|plasmid|contig|scaffold|protein';
const DESCRIPTION = new RegExp(String.raw`\b(${DESCRIPTION_WORDS})\b|=`);
const HIGHER_RANK = /^(phylum|class|order|family|genus)$/;

function parseWords(text: string, ranks: string[]): Partial<Label> {
  const names = text.split(text.includes('\t') ? '\t' : /\s+/);
  const isDescription = !text.includes('\t') && DESCRIPTION.test(text);
  if (/^(genus,)?species$/.test(ranks.join()) && isDescription) {
    const levels = parseOrganismName(text).filter(([rank]) => ranks.includes(rank!));
    if (levels.length === ranks.length && levels.at(-1)![1] !== text) return { levels };
  }
  // An epithet at a higher rank shows that the words are an organism name.
  const hasMisplacedEpithet = names.some(
    (name, index) =>
      HIGHER_RANK.test(ranks[index]) && /^[A-Z][a-z]+ (?!un)[a-z]+$/.test(`${names[index - 1]} ${name}`),
  );
  if (
    hasMisplacedEpithet ||
    (isDescription && ranks.some((rank) => rank === 'species' || HIGHER_RANK.test(rank)))
  )
    return createInvalidLabel(
      `its header is a description, not one name for each of the ranks ${ranks.join(',')}`,
    );
  if (ranks.at(-1) === 'species' && names.length > ranks.length)
    names.push(names.splice(ranks.length - 1).join(' '));
  if (names.length <= ranks.length) return { levels: names.map((name) => [undefined, cleanName(name)]) };
  return createInvalidLabel(
    `its header has ${names.length} names after the id, and only ${ranks.length} ranks were named`,
  );
}

const PREFIXED_LINEAGE_START = String.raw`(?:Root;\s*)?(?:[dkpcofgsDK]|sk|D_0)__`;
const BARE_LINEAGE_START = String.raw`(?:root_1|(?:${TOP_LEVEL_NAMES})(?:_\d+)?)\s*;`;
const compilePattern = (parts: TemplateStringsArray, ...values: string[]) =>
  new RegExp(String.raw(parts, ...values));

/** An accession and a binomial, as in the files for DADA2's assignSpecies. */
const SPECIES_HEADER = compilePattern`^(?<id>[A-Z][A-Z_]*\d{5,}\S*) (?<text>[A-Z][\w/-]+ (?!(?:${DESCRIPTION_WORDS})$)[a-z][\w-]+\.?)$`;

/** In priority order: the first matching pattern determines a header's dialect. */
const DIALECTS: Dialect[] = [
  {
    name: 'Kraken taxon numbers',
    pattern: /^(?:(?<id>\S*)\|)?kraken:taxid\|(?<text>\d+)\|?(?<rest>\S*)/,
    read: (text) => ({ taxid: Number(text) }),
  },
  {
    name: 'PR2 (UTAX)',
    pattern: /^(?<id>[^\s;]*)(?=[\s;]).*?;tax=(?<text>k:[^,;]*,d:[^;]*)/,
    read: (text) => ({ levels: parseSintax(text) }),
  },
  {
    name: 'SINTAX',
    pattern: /^(?<id>[^\s;]*)(?=[\s;]).*?;\s?tax=(?<text>[^;]*)/,
    read: (text) => ({ levels: parseSintax(text) }),
  },
  { name: 'RDP', pattern: /^(?<id>\S+)\s(?:.*\s)?Lineage=(?<text>.*)/, read: parseRdp },
  {
    name: 'UNITE',
    pattern: /^[^|]*\|(?<id>[^|]+)\|[^|]*\|[^|]*\|(?<text>k__[^|]*)/,
    read: parseLineageLabel,
  },
  { name: 'UNITE', pattern: /^(?<id>[^|\s]+)\|(?<text>k__[^|]*)\|SH/, read: parseLineageLabel },
  {
    name: 'PR2',
    pattern: /^(?<id>[^|\s]+)\|\w+_rRNA(?:\|[^|]*){2}\|(?<text>[^|]*(?:\|[^|]*){7,8})$/,
    read: parsePr2,
  },
  {
    name: 'BOLD',
    pattern: compilePattern`^(?<id>[^|\s]+)\|(?:[^|]*\|)+(?<text>(?:${TOP_LEVEL_NAMES}|None)(?:,[^,|]*){8,9})$`,
    read: parseBold,
  },
  {
    name: 'BOLD',
    pattern: /^(?<id>[A-Z\d]+-\d\d)\|(?<text>[A-Z][a-z]+ [^|]+)\|[\w-]+(?:\|[^|]*)?$/,
    read: parseOrganismLabel,
  },
  { name: 'GTDB', pattern: /^(?<id>\S+) (?<text>d__.*?) \[\w+=/, read: parseLineageLabel },
  {
    name: 'SILVA',
    pattern: compilePattern`^(?<id>[^\s.]+\.\d+\.\d+) (?=${BARE_LINEAGE_START})(?<text>.*);[^;]+$`,
    read: (text) => ({ ...parseLineageLabel(text), positionalRankCount: 6 }),
  },
  {
    name: 'RDP training set',
    pattern: /^(?<id>\S+)\s+(?<text>Root;(?!\s*\w+__).*)/,
    read: (text) => ({ ...parseLineageLabel(text), positionalRankCount: 6 }),
  },
  {
    name: 'DADA2',
    pattern: compilePattern`^(?<text>(?:${PREFIXED_LINEAGE_START}|${BARE_LINEAGE_START}).*)`,
    read: parseLineageLabel,
  },
  {
    name: 'Lineage in the header',
    pattern: compilePattern`^(?<id>[^\s;]+?)(?:[;|]|\s(?:.*\s)??(?=[dkDK]__)|\s+)(?<text>${PREFIXED_LINEAGE_START}[^\t]*)`,
    read: parseLineageLabel,
  },
  {
    name: 'Lineage in the header',
    pattern: compilePattern`^(?<id>[^\s;]+?)(?:[;|]|\s+|\s.*\t)(?<text>${BARE_LINEAGE_START}[^\t]*)`,
    read: parseLineageLabel,
  },
  { name: 'DADA2 species', pattern: SPECIES_HEADER, read: parseBinomialLabel },
  { name: 'DADA2', pattern: /^(?<text>[^\s;=]+;[^=]*;[^=;]*)$/, needsRanks: true, read: parseLineageLabel },
  {
    name: 'Lineage in the header',
    pattern: /^(?<id>\S+)\s(?:.*\t)?(?<text>[^\t;]*;[^\t]*)$/,
    needsRanks: true,
    read: parseLineageLabel,
  },
  {
    name: 'Names after the id',
    pattern: /^(?<id>[^\s;]+(?:;[^\s;]*)?)\s+(?<text>.+)/,
    needsRanks: true,
    read: parseWords,
  },
];

export const getFirstWord = (header: string) => /^\S*/.exec(header)![0];

/**
 * Creates a header parser. Identical label texts share one `Label` object. The id is '' if the header has
 * none.
 */
export function createHeaderParser(ranks?: string[]): (header: string) => { id: string; label?: Label } {
  const dialects = DIALECTS.filter(({ needsRanks }) => ranks || !needsRanks).map((dialect) => ({
    ...dialect,
    labels: new Map<string, Label>(),
  }));
  return (header) => {
    // Fast path: the other dialects require a delimiter, and most genome and read headers have none.
    if (!ranks && !/[;|]|__/.test(header) && !SPECIES_HEADER.test(header))
      return { id: getFirstWord(header) };
    for (const { name, pattern, read, labels } of dialects) {
      const groups = pattern.exec(header)?.groups;
      if (!groups) continue;
      const { id, rest, text } = groups;
      if (!labels.has(text)) labels.set(text, { dialect: name, levels: [], ...read(text, ranks ?? []) });
      return { id: [id, rest].filter(Boolean).join('|'), label: labels.get(text) };
    }
    return { id: getFirstWord(header) };
  };
}

/** The naming schemes under which several lanes or chunks are one sample. Nothing else is ever joined. */
import { basename, dirname } from 'node:path';
import { getFlowCellLane, haveDifferentIndices } from './headers.ts';
import type { Lane, ReadFile } from './read-files.ts';

/** The named groups of a scheme's pattern. An unmatched group is undefined. */
type Fields = Partial<Record<string, string>>;

interface MatchedLane extends Lane {
  fields: Fields;
}

interface NamingScheme {
  /** Matches the stem of a lane's first file. */
  pattern: RegExp;
  /** Restricts the scheme to files whose parent directory has such a name. */
  directoryPattern?: RegExp;
  /** Returns the fields that the lanes of one sample have in common, besides their directory. */
  getKey(fields: Fields, directory: string): (string | undefined)[];
  /** Returns the sample's name, then more specific alternatives. */
  getNames(fields: Fields, directory: string): string[];
  /** Returns `doubtful` if the lanes may be one sample, but their reads do not show it. */
  confirm?(lanes: MatchedLane[]): boolean | 'doubtful';
}

const MAX_LANE_NUMBER = 8;
const BARCODE_DIRECTORY = /^(barcode\d+|unclassified)$/i;
/** BaseSpace and MGI give each lane its own directory. */
const LANE_DIRECTORY_SUFFIX = /_L\d{1,3}[-_]ds\.[^/\\]*$|(?<=[/\\])L(ane)?_?0*[1-8]$/i;
/** MinKNOW writes `<sample id>/<date>_<time>_<device>_<flow cell>_<hash>/fastq_pass`. */
const MINKNOW_RUN_DIRECTORY = /([^/\\]+)[/\\]\d{8}_\d{4}_[^/\\]+[/\\][^/\\]+$/;

function confirmIndices(lanes: MatchedLane[]): boolean | 'doubtful' {
  const [{ files, fields }] = lanes;
  // With a sample number, the name comes from the instrument's sample sheet.
  return (
    !!fields.number || !lanes.some((lane) => haveDifferentIndices(files[0], lane.files[0])) || 'doubtful'
  );
}

/** `L1` may also be a lake or a larval stage, so the reads must come from different lanes with one index. */
function confirmLaneSuffixes(lanes: MatchedLane[]): boolean | 'doubtful' {
  if (lanes.some(({ fields }) => Number(fields.lane) < 1 || Number(fields.lane) > MAX_LANE_NUMBER))
    return false;
  if (lanes.every(({ fields }) => fields.number || fields.lane!.length === 3)) return confirmIndices(lanes);
  const flowCellLanes = new Set(lanes.map(({ files }) => getFlowCellLane(files[0])));
  if (lanes.length === 1) return false;
  if (flowCellLanes.has(undefined)) return 'doubtful';
  return flowCellLanes.size === lanes.length && confirmIndices(lanes);
}

const getNumberedNames = ({ sample = '', number = '' }: Fields) => [sample, sample + number];

/** The first scheme that matches a lane applies. */
const NAMING_SCHEMES: Record<string, NamingScheme> = {
  'QIIME 2 artifact': {
    pattern: /^(?<sample>.+)_[^_]+_L\d{3}_R[12]_001$/,
    directoryPattern: /\.qza[/\\][^/\\]+[/\\]data$/i,
    getKey: ({ sample }) => [sample],
    getNames: ({ sample }) => [sample!],
  },
  'Illumina and BaseSpace': {
    pattern: /^(?<sample>.*?)(?<number>_S\d+)?(?<lane>_L00[1-8])?_(?<read>R[1-4])_\d{3}(?<rest>$|[._-].*)/,
    getKey: ({ sample, number, lane, read, rest }) => [sample, number, lane && 'L', read, rest],
    getNames: getNumberedNames,
    confirm: confirmIndices,
  },
  MGI: {
    pattern: /^(?<flowCell>[A-Z]{1,2}\d{8,10}[A-Z]?)_L0[1-8]_(?<barcode>.+?)(?<read>_[12])?$/,
    getKey: ({ flowCell, barcode, read }) => [flowCell, barcode, read],
    getNames: ({ flowCell, barcode }) => [`${flowCell}_${barcode}`],
  },
  Novogene: {
    pattern: /^(?<sample>.+?)_[A-Z]{2,5}\d{5,}[\w-]*?_[A-Z\d]{9}_L[1-8](?<rest>_[12].*)$/,
    getKey: ({ sample, rest }) => [sample, rest],
    getNames: ({ sample }) => [sample!],
  },
  MinKNOW: {
    pattern:
      /^(?<flowCell>[A-Z]{3}\d+|[\w-]+?(?=_pass_|_fail_))_(?:(?<status>pass|fail|skip)_)?(?:(?<alias>.+?)_)??[\da-f]{8}(?:_[\da-f]{8})?_\d+$/,
    // In a directory of its own, one sample may have the chunks of several flow cells.
    getKey: ({ flowCell, status, alias }, directory) => [
      alias === basename(directory) ? '' : flowCell,
      status,
      alias,
    ],
    getNames: ({ flowCell, alias }, directory) => {
      const sampleId = MINKNOW_RUN_DIRECTORY.exec(directory)?.[1].replace(/^no_sample.*/, '');
      // A user may rename a barcode's directory after its sample.
      const isSampleDirectory = /^((fastq|bam)_)?pass$/.test(basename(dirname(directory)));
      const name = isSampleDirectory ? basename(directory) : (alias ?? (sampleId || basename(directory)));
      return [name, `${flowCell}_${alias ?? name}`];
    },
    confirm: (lanes) => lanes.every(({ files }) => files.length === 1),
  },
  'Guppy and renamed nanopore chunks': {
    pattern: /^(?<prefix>.*?)(?:_runid_[\da-f]+(?:_\d+)?)?_(?<chunk>\d+)$/,
    directoryPattern: /[/\\](barcode\d+|unclassified|(fastq_|bam_)?(pass|fail))$/i,
    getKey: ({ prefix }) => [prefix],
    getNames: ({ prefix }, directory) => [basename(directory), prefix!],
    confirm: (lanes) =>
      lanes.every(({ files }) => files.length === 1) &&
      lanes.some(
        ({ files, fields }) => fields.chunk === '0' || BARCODE_DIRECTORY.test(basename(files[0].directory)),
      ),
  },
  KneadData: {
    pattern: /^(?<sample>.+?)(?:[._]R?1(?:_001)?)?_kneaddata_paired_1$/,
    getKey: ({ sample }) => [sample],
    getNames: ({ sample }) => [sample!],
    confirm: (lanes) => lanes.length === 1,
  },
  'Lane suffix': {
    pattern: /^(?<sample>.+?)(?<number>_S\d+)?[._-](?:L|[Ll]ane)(?<lane>\d{1,3})(?<rest>$|[._-].*)/,
    getKey: ({ sample, number, rest }) => [sample, number, rest],
    getNames: getNumberedNames,
    confirm: confirmLaneSuffixes,
  },
};

/** The lanes of one sample. */
export interface LaneGroup {
  lanes: Lane[];
  /** Names for the sample, from the shortest to the most specific. */
  names: string[];
  ambiguity?: string;
}

function matchScheme({ stem, directory }: ReadFile): { scheme: NamingScheme; fields: Fields } | undefined {
  for (const scheme of Object.values(NAMING_SCHEMES)) {
    const fields = scheme.directoryPattern?.test(directory) !== false && scheme.pattern.exec(stem)?.groups;
    if (fields) return { scheme, fields };
  }
}

function createGroup(lanes: Lane[], [shortName, longName = shortName]: string[]): LaneGroup {
  const [{ files, prefix, suffix }] = lanes;
  const { directory, stem } = files[0];
  const [name, parent] = [shortName || basename(directory), basename(directory)];
  // A directory that has the sample's name does not distinguish it.
  const outerDirectory = parent === name ? dirname(directory) : directory;
  const [outer, outermost] = [basename(outerDirectory), basename(dirname(outerDirectory))];
  const isChunked = lanes.length > 1 || parent === name;
  const names = [name, longName || parent, isChunked ? name : prefix + suffix, `${outer}_${name}`];
  return { lanes, names: [...names, `${outermost}_${outer}_${name}`, stem, `${parent}_${stem}`] };
}

/** Groups `lanes` into samples, in the order of each sample's first lane. */
export function groupLanes(lanes: Lane[], warn: (message: string) => void): LaneGroup[] {
  const lanesByDirectory = Map.groupBy(lanes, ({ files }) => files[0].directory);
  const createSingleGroup = (lane: Lane) => {
    const { directory } = lane.files[0];
    const isBarcode =
      BARCODE_DIRECTORY.test(basename(directory)) && lanesByDirectory.get(directory)!.length === 1;
    return createGroup([lane], [isBarcode ? basename(directory) : lane.prefix]);
  };
  const matches = lanes.map((lane) => ({ lane, ...matchScheme(lane.files[0]) }));
  const candidates = Map.groupBy(matches, ({ lane, scheme, fields = {} }) => {
    const { directory } = lane.files[0];
    if (!scheme) return lane;
    const key = scheme.getKey(fields, directory);
    return JSON.stringify([
      scheme.pattern.source,
      directory.replace(LANE_DIRECTORY_SUFFIX, ''),
      lane.files.length,
      key,
    ]);
  });
  return [...candidates.values()].flatMap((members) => {
    const [{ scheme, fields = {} }] = members;
    const memberLanes = members.map(({ lane }) => lane);
    const verdict =
      scheme && (scheme.confirm?.(members.map(({ lane, fields = {} }) => ({ ...lane, fields }))) ?? true);
    if (scheme && verdict === true)
      return createGroup(memberLanes, scheme.getNames(fields, memberLanes[0].files[0].directory));
    if (verdict === 'doubtful') {
      const names = memberLanes.map(({ files }) => basename(files[0].path)).join(', ');
      warn(
        `${names} are named like lanes of one sample, but their read headers do not confirm it, so they are separate samples. To join them, give them one name in a sample sheet.`,
      );
    }
    return memberLanes.map(createSingleGroup);
  });
}

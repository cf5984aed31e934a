/** Splits a file whose headers assign its records to several samples. */
import { InputError } from '../../contract/common/failure.ts';
import { LIMITS } from '../../contract/common/limits.ts';
import { compareNatural } from '../../contract/common/names.ts';
import { getHeader, getRecordId } from '../batch.ts';
import { createLabelPath } from '../inputs.ts';
import { getSampleLabel } from '../read-conventions.ts';
import { readSequences } from '../reads.ts';
import { readTextHead } from '../source.ts';
import type { LaneGroup } from './naming-schemes.ts';
import type { Lane, ReadFile } from './read-files.ts';

async function mayBeMultiplexed({ path, records }: ReadFile): Promise<boolean> {
  const label = records.length ? getSampleLabel(records[0].header) : undefined;
  if (!label || !records[0].header.includes(`barcode=${label}`)) return !!label;
  // Barcodes are mixed throughout a basecaller's output, so its start suffices.
  if (
    path.includes(label) ||
    (/ barcode_alias=(?!barcode|unclassified)/.test(records[0].header) && /_pass_/.test(path))
  )
    return false;
  return new Set((await readTextHead(path)).text.match(/(?<=\sbarcode=)\S+(?=\s)/g)).size > 1;
}

async function readLabels(file: string): Promise<Set<string>> {
  const labels = new Set<string>();
  for await (const batch of readSequences(file, { full: true, allowEmpty: true })) {
    for (let index = 0; index < batch.count && labels.size <= LIMITS.samples; index++) {
      const label = getSampleLabel(getHeader(batch, index));
      if (!label) {
        const location = { file, record: batch.first + index + 1, id: getRecordId(batch, index) };
        throw new InputError('this header has no sample label, but the first header has one.', location);
      }
      labels.add(label);
    }
  }
  return labels;
}

/** Returns one group for each sample label in `group`, or `group` itself if it has fewer than two. */
export async function splitByLabel(group: LaneGroup): Promise<LaneGroup[]> {
  const lanesByLabel = new Map<string, Lane[]>();
  try {
    if (!(await mayBeMultiplexed(group.lanes[0].files[0]))) return [group];
    for (const lane of group.lanes) {
      for (const label of await readLabels(lane.files[0].path)) {
        const files = lane.files.map((file) => ({
          ...file,
          path: createLabelPath(file.path, label),
          stem: label,
        }));
        lanesByLabel.getOrInsert(label, []).push({ files, prefix: label, suffix: '' });
      }
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [{ ...group, ambiguity: error.message }];
  }
  if (lanesByLabel.size < 2) return [group];
  return [...lanesByLabel.keys()].sort(compareNatural).map((label) => ({
    lanes: lanesByLabel.get(label)!,
    names: [label, ...group.names.slice(1).map((name) => `${name}_${label}`)],
  }));
}

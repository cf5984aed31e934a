import { statfsSync } from 'node:fs';
import { InputError } from '../contract/common/failure.ts';
import { formatBytes } from '../contract/common/format.ts';

/** Returns the available bytes on the file system of `path`, which must exist. */
export function getFreeBytes(path: string): number {
  const { bavail, bsize } = statfsSync(path);
  return bavail * bsize;
}

/** Throws if fewer than `requiredBytes` are available, so that a job fails before it fills the disk. */
export function assertDiskSpace(path: string, requiredBytes: number): void {
  const availableBytes = getFreeBytes(path);
  if (availableBytes >= requiredBytes) return;
  throw new InputError(
    `This job needs about ${formatBytes(requiredBytes)} on the disk that it writes to, which has ${formatBytes(availableBytes)} free. Free some space, or choose another disk.`,
  );
}

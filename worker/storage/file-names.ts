import { createNameAllocator } from '../contract/common/names.ts';

const MAX_FILE_NAME_BYTES = 100;
/** Matches Windows device names, with any extension. */
const RESERVED_DEVICE_NAME = /^(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)/i;

/** Converts a user-supplied `name` to a file name that is valid on Windows, macOS and Linux. */
export function sanitizeFileName(name: string): string {
  const characters = [...name.normalize().replace(/[<>:"/\\|?*\p{Cc}]/gu, '_')].slice(0, MAX_FILE_NAME_BYTES);
  while (Buffer.byteLength(characters.join('')) > MAX_FILE_NAME_BYTES) characters.pop();
  const sanitized = characters.join('').replace(/^[. ]|[. ]$/g, '_');
  return !sanitized || RESERVED_DEVICE_NAME.test(sanitized) ? `_${sanitized}` : sanitized;
}

/**
 * Creates a function that returns sanitized file names, unique among themselves and `reservedNames` when case
 * is ignored.
 */
export function createFileNameAllocator(reservedNames: Iterable<string> = []): (name: string) => string {
  const allocateName = createNameAllocator({
    formatDuplicate: (name, copyNumber) => `${name}-${copyNumber}`,
    reservedNames,
    ignoreCase: true,
  });
  return (name) => allocateName(sanitizeFileName(name));
}

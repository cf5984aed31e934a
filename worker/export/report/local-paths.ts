/** Keeps the author's directory names out of a report that others will read. */
import type { Section } from '../../figures/common/section.ts';

/** The directories of an absolute POSIX, drive or UNC path. A name may contain spaces, but not end in one. */
const DIRECTORY_PATTERN =
  /(?<=^|[\s"'“‘(])(?:[A-Za-z]:|\\)?[\\/](?:(?!\s)(?:(?![.,;] )[^\\/:\n])*[^\\/:\s][\\/])+/g;

const removeDirectories = (text: string) => text.replace(DIRECTORY_PATTERN, '');

/** Reduces the absolute paths in a section's paragraphs and notes to file names. */
export function hideLocalPaths(section: Section): Section {
  const blocks = section.blocks.map((block) => {
    if (typeof block === 'string') return removeDirectories(block);
    return 'notes' in block ? { notes: block.notes.map(removeDirectories) } : block;
  });
  return { ...section, blocks };
}

/** Returns the file name of each path, with as many parent directories as make distinct paths differ. */
export function shortenPaths(paths: string[]): string[] {
  const segmentLists = paths.map((path) => path.split(/[\\/]/).filter(Boolean));
  const distinctCount = new Set(segmentLists.map((segments) => segments.join('/'))).size;
  for (let length = 1; ; length++) {
    const names = segmentLists.map((segments) => segments.slice(-length).join('/'));
    // A leading hyphen would be read as an option.
    if (new Set(names).size === distinctCount) return names.map((name) => name.replace(/^-/, './-'));
  }
}

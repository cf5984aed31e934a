interface NameAllocatorOptions {
  /** Formats the second and later occurrences of `name`. */
  formatDuplicate?(name: string, copyNumber: number): string;
  reservedNames?: Iterable<string>;
  /** Tests for reserved names that are too many to list. */
  isTaken?(name: string): boolean;
  /** Set for file names: some file systems ignore case and Unicode normalization form. */
  ignoreCase?: boolean;
}

/**
 * Creates a function that returns `name`, with a numeric suffix if it is reserved or was already returned.
 */
export function createNameAllocator({
  formatDuplicate = (name, copyNumber) => `${name} (${copyNumber})`,
  reservedNames = [],
  isTaken,
  ignoreCase = false,
}: NameAllocatorOptions = {}): (name: string) => string {
  const toKey = (name: string) => (ignoreCase ? name.normalize().toLowerCase() : name);
  const usedKeys = new Set(Array.from(reservedNames, toKey));
  // Resuming from the last copy number keeps thousands of identical names from taking quadratic time.
  const lastCopyNumbers = new Map<string, number>();
  return (name) => {
    let [uniqueName, copyNumber] = [name, lastCopyNumbers.get(name) ?? 1];
    while (usedKeys.has(toKey(uniqueName)) || isTaken?.(uniqueName))
      uniqueName = formatDuplicate(name, ++copyNumber);
    lastCopyNumbers.set(name, copyNumber);
    usedKeys.add(toKey(uniqueName));
    return uniqueName;
  };
}

let collator: Intl.Collator | undefined;

/**
 * Natural order: digit runs compare as numbers, so "day 2" precedes "day 10". Names that collate equally are
 * ordered by code unit, so the order is total.
 */
export function compareNatural(a: string, b: string): number {
  collator ??= new Intl.Collator('en', { numeric: true });
  return collator.compare(a, b) || (a < b ? -1 : Number(a > b));
}

const toPathKey = (path: string) => path.replace(/\d+/g, (digits) => digits.padStart(12, '0')) + path;

/**
 * The order in which input files are read: by code unit, with digit runs as numbers. Stored results depend on
 * it, so it does not use the collator, whose order can change between Node versions.
 */
export function comparePaths(a: string, b: string): number {
  const [keyA, keyB] = [toPathKey(a), toPathKey(b)];
  return keyA < keyB ? -1 : Number(keyA > keyB);
}

export const AMBIGUOUS = 4;

/** ASCII to A 0, C 1, G 2, T 3, so that a base's complement is 3 minus its code. */
export const BASE_CODES = new Uint8Array(256).fill(AMBIGUOUS);
[...'ACGT'].forEach((base, code) => (BASE_CODES[base.charCodeAt(0)] = code));

const COMPLEMENTS = Uint8Array.from({ length: 256 }, (_, byte) => byte);
for (const [a, b] of ['AT', 'CG', 'RY', 'KM', 'BV', 'DH']) {
  COMPLEMENTS[a.charCodeAt(0)] = b.charCodeAt(0);
  COMPLEMENTS[b.charCodeAt(0)] = a.charCodeAt(0);
}

export function reverseComplement(bases: Uint8Array): Uint8Array {
  const result = new Uint8Array(bases.length);
  for (let i = 0, j = bases.length - 1; j >= 0; i++, j--) result[i] = COMPLEMENTS[bases[j]];
  return result;
}

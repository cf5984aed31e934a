import { expect, test } from 'vitest';
import { createRange, Edit, EditAligner } from '../../worker/denoise/differences.ts';
import { VariantIndex } from '../../worker/denoise/variant-index.ts';
import { Random } from '../../worker/runtime/random.ts';
import { generateDna } from '../support/dna.ts';

const random = new Random(1);
const toRange = (dna: string) => createRange(Buffer.from(dna));

function addEdits(dna: string, count: number): string {
  for (let edit = 0; edit < count; edit++) {
    const position = random.nextInt(dna.length + 1);
    dna =
      dna.slice(0, position) +
      generateDna(random, random.nextInt(2)) +
      dna.slice(position + random.nextInt(2));
  }
  return dna;
}

function computeEditDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++)
      next.push(Math.min(row[j] + +(a[i] !== b[j]), row[j + 1] + 1, next[j] + 1));
    row = next;
  }
  return row[b.length];
}

test('the aligner gives the edit distance, and edits that turn the target into the query', () => {
  const aligner = new EditAligner();
  for (let trial = 0; trial < 1500; trial++) {
    const target = generateDna(random, 1 + random.nextInt(40));
    const [query, maxDistance] = [addEdits(target, random.nextInt(9)), random.nextInt(7)];
    const expected = computeEditDistance(query, target);
    const distance = aligner.align(toRange(query), toRange(target), maxDistance);
    expect(distance).toBe(expected <= maxDistance ? expected : -1);
    const edited = [...target];
    for (let edit = distance - 1; edit >= 0; edit--) {
      const kind = aligner.kinds[edit];
      const inserted = kind === Edit.deletion ? [] : [query[aligner.queryOffsets[edit]]];
      edited.splice(aligner.targetOffsets[edit], +(kind !== Edit.insertion), ...inserted);
    }
    if (distance >= 0) expect(edited.join('')).toBe(query);
  }
});

test('the index visits every variant within one edit of the nearest', () => {
  const ancestor = generateDna(random, 130);
  const variants = Array.from({ length: 30 }, () => addEdits(ancestor, random.nextInt(10)));
  const index = new VariantIndex();
  for (const variant of variants) index.addVariant(Buffer.from(variant));
  for (const variant of variants) {
    const query = addEdits(variant, random.nextInt(6));
    const distances = variants.map((other) => computeEditDistance(query, other));
    const visited = new Map();
    index.visitNearest(toRange(query), 5, 1, (other, distance) => visited.set(other, distance));
    distances.forEach((distance, other) => {
      if (distance <= Math.min(5, Math.min(...distances) + 1)) expect(visited.get(other)).toBe(distance);
    });
  }
});

import { expect, test } from 'vitest';
import { listConcerns } from '../../renderer/areas/overview/concerns.ts';

const createSample = (name, reads, overrides = {}) => ({ name, reads, classifiedCount: reads, ...overrides });
const healthySamples = [createSample('a', 50_000), createSample('b', 60_000), createSample('c', 70_000)];

test('a healthy run has no concern, and a control may be nearly empty', () => {
  expect(listConcerns([...healthySamples, createSample('blank', 3, { isControl: true })], false)).toEqual([]);
});

test('shallow, unclassified and ungrouped samples are each named', () => {
  const samples = [
    ...healthySamples,
    createSample('shallow', 4000),
    createSample('foreign', 60_000, { classifiedCount: 100 }),
    createSample('mock', 60_000, { lacksGroup: true }),
  ];
  expect(listConcerns(samples, true).map(({ text }) => text)).toEqual([
    expect.stringMatching(/^Under 6,000 reads.*: shallow\.$/),
    expect.stringMatching(/unclassified.*: foreign\.$/),
    expect.stringMatching(/No group.*: mock\.$/),
    expect.stringContaining('starter'),
  ]);
});

import { expect, test } from 'vitest';
import { createManualSearch } from '../../renderer/areas/help/search.ts';

const search = createManualSearch(
  [
    [
      'Inputs',
      `${'Padding words. '.repeat(20)}A negative control marks contaminants. ${'More words. '.repeat(40)}`,
    ],
    ['Negative controls', 'Mark them in the metadata.'],
    ['Jobs', 'You control the memory.'],
  ].map(([heading, text]) => ({ page: 'app.md', pageTitle: 'The app', heading, text })),
);
const findHeadings = (query: string) => search(query).map(({ heading }) => heading);

test('headings rank first, and every word is required if any section has them all', () => {
  expect(findHeadings('negative control')).toEqual(['Negative controls', 'Inputs']);
  expect(findHeadings('zebra memory')).toEqual(['Jobs']);
  expect(findHeadings('zebra')).toEqual([]);
});

test('a typo still matches, and the excerpt surrounds the match', () => {
  const [{ excerpt }] = search('contaminents');
  expect(excerpt).toMatch(/^… .{20,80}contaminants.* …$/);
});

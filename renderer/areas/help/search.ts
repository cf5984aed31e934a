import MiniSearch from 'minisearch';

export interface ManualSection {
  page: string;
  pageTitle: string;
  heading: string;
  text: string;
}

const MAX_RESULTS = 20;
const EXCERPT_LENGTH = 220;
const EXCERPT_LEAD = 50;

function createExcerpt(text: string, terms: string[]): string {
  const offsets = terms.map((term) => text.toLowerCase().indexOf(term)).filter((offset) => offset >= 0);
  const start = offsets.length ? text.lastIndexOf(' ', Math.min(...offsets) - EXCERPT_LEAD) + 1 : 0;
  const end = text.indexOf(' ', start + EXCERPT_LENGTH);
  return `${start ? '… ' : ''}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`;
}

/** Returns a search over `sections`. It prefers sections with every word, and allows prefixes and typos. */
export function createManualSearch(sections: ManualSection[]) {
  const index = new MiniSearch({
    fields: ['heading', 'pageTitle', 'text'],
    searchOptions: {
      boost: { heading: 4, pageTitle: 1.5 },
      prefix: true,
      fuzzy: (term) => term.length > 4 && 0.2,
    },
  });
  index.addAll(sections.map((section, id) => ({ ...section, id })));
  return (query: string) => {
    const fullMatches = index.search(query, { combineWith: 'AND' });
    return (fullMatches.length ? fullMatches : index.search(query))
      .slice(0, MAX_RESULTS)
      .map(({ id, terms }) => ({
        ...sections[id],
        excerpt: createExcerpt(sections[id].text, terms),
      }));
  };
}

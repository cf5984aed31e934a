/** The pages under docs/, bundled so that the manual opens offline. */
import MarkdownIt from 'markdown-it';
import type { ManualSection } from './search.ts';

const DOCS = '../../../docs/';
const pages = import.meta.glob<string>('../../../docs/**/*.md', {
  eager: true,
  query: '?raw',
  import: 'default',
});
const images = import.meta.glob<string>('../../../docs/images/*', { eager: true, import: 'default' });

const markdown = new MarkdownIt();

/** Resolves `link` on `page` to a path relative to docs/. Returns undefined for a link outside docs/. */
function resolveLink(link: string, page: string): string | undefined {
  const root = 'manual:/docs/';
  const url = new URL(link, root + page);
  return url.href.startsWith(root) ? url.href.slice(root.length) : undefined;
}

/** Returns the anchor of a heading, as GitHub spells it. */
export const toAnchor = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

/** Renders a page such as `methods/cometa.md`, rewriting its links to app routes. */
export function renderPage(page: string): Node[] {
  const template = document.createElement('template');
  template.innerHTML = markdown.render(pages[DOCS + page] ?? 'The manual has no such page.');
  for (const image of template.content.querySelectorAll('img')) {
    image.src = images[DOCS + resolveLink(image.getAttribute('src')!, page)];
  }
  for (const heading of template.content.querySelectorAll('h1, h2, h3'))
    heading.id = toAnchor(heading.textContent);
  for (const link of template.content.querySelectorAll('a')) {
    const target = resolveLink(link.getAttribute('href')!, page);
    if (target) link.href = `#/help/${target}`;
    else link.replaceWith(...link.childNodes);
  }
  return [...template.content.childNodes];
}

/** Splits every page but the table of contents at its headings. */
export function listSections(): ManualSection[] {
  const pageNames = Object.keys(pages).map((path) => path.slice(DOCS.length));
  return pageNames
    .filter((page) => page !== 'README.md')
    .flatMap((page) => {
      const sections: ManualSection[] = [];
      for (const { nodeName, textContent } of renderPage(page)) {
        const text = (textContent ?? '').replace(/\s+/g, ' ').trim();
        if (/^H[1-3]$/.test(nodeName))
          sections.push({ page, pageTitle: sections.at(0)?.heading ?? text, heading: text, text: '' });
        else if (text && sections.length) sections.at(-1)!.text += `${text} `;
      }
      return sections;
    });
}

/** Renders sections as one self-contained HTML file without scripts. */
import { setPlatformAPI } from 'echarts/core';
import { formatCount } from '../../contract/common/format.ts';
import { escapeHtml, type Cell, type Figure } from '../../figures/common/figure.ts';
import type { Block, Section } from '../../figures/common/section.ts';
import { LIGHT } from '../../figures/common/theme.ts';
import { layOutForPage, renderPanel } from '../../figures/layout/page.ts';
import { createFontCss, measureText } from '../font.ts';
import { STYLE } from './style.ts';

const WIDTH = 860;
const NUMERIC_PATTERN = /^[<Q−-]?[\d,.]+(%| \w{1,3})?$|^–?$/;

// There is no canvas here to measure text with.
setPlatformAPI({ measureText });

function renderSvg(figure: Figure): string {
  const { width, panels } = layOutForPage(figure, WIDTH);
  return panels.map((panel) => renderPanel(panel, width)).join('');
}

function renderTable([header, ...rows]: Cell[][], title?: string): string {
  const isNumericColumn = header.map((_, column) =>
    rows.every((row) => NUMERIC_PATTERN.test(String(row[column] ?? ''))),
  );
  const formatCell = (cell: Cell) => escapeHtml(Number.isInteger(cell) ? formatCount(Number(cell)) : cell);
  const renderRow = (cells: Cell[], tag: string) =>
    `<tr>${cells.map((cell, column) => `<${tag}${column && isNumericColumn[column] ? ' class="number"' : ''}>${formatCell(cell)}</${tag}>`).join('')}</tr>\n`;
  const heading = title ? `<h3>${escapeHtml(title)}</h3>` : '';
  const head = header.some(Boolean) ? `<thead>${renderRow(header, 'th')}</thead>` : '';
  return `${heading}<table>${head}${rows.map((row) => renderRow(row, 'td')).join('')}</table>`;
}

function renderBlock(block: Block): string {
  if (typeof block === 'string') return `<p>${escapeHtml(block)}</p>`;
  if ('table' in block) return renderTable(block.table, block.title);
  if ('code' in block) return `<pre>${escapeHtml(block.code)}</pre>`;
  if ('notes' in block) return block.notes.map((note) => `<p class="note">${escapeHtml(note)}</p>`).join('');
  if ('stats' in block) {
    const stats = block.stats.map(
      ({ label, value }) => `<div><dt>${escapeHtml(label)}</dt><dd>${escapeHtml(value)}</dd></div>`,
    );
    return `<dl>${stats.join('')}</dl>`;
  }
  const figure = block(LIGHT);
  return `<figure><h3>${escapeHtml(figure.title)}</h3>${renderSvg(figure)}<figcaption>${escapeHtml(figure.caption ?? '')}</figcaption></figure>`;
}

export function* renderPage(
  title: string,
  subtitle: string,
  sections: Section[],
  onSection: (sectionIndex: number) => void,
) {
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; font-src data:">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
<header><h1>${escapeHtml(title)}</h1><p>${escapeHtml(subtitle)}</p></header>
`;
  const characters = new Set(title + subtitle);
  for (const [sectionIndex, section] of sections.entries()) {
    onSection(sectionIndex);
    // Adjacent sections with the same title share one heading.
    const heading =
      section.title === sections[sectionIndex - 1]?.title ? '' : `<h2>${escapeHtml(section.title)}</h2>\n`;
    const html = heading + section.blocks.map((block) => `${renderBlock(block)}\n`).join('');
    for (const character of html) characters.add(character);
    yield html;
  }
  yield `<style>${createFontCss([...characters].join(''))}</style>\n`;
  yield '</html>\n';
}

import type { DataTableBaseColumn } from 'naive-ui';
import { h } from 'vue';
import type { Sample } from '../../../worker/contract/data/files.ts';
import { formatCount, pluralize } from '../../../worker/contract/common/format.ts';
import type { SampleItem } from '../../../worker/contract/data/project.ts';
import { createNumberColumn } from '../../components/columns.ts';
import { getBaseName } from '../../composables/files.ts';

export type SampleRow = Sample & Pick<SampleItem, 'summary'>;

const FILE_NAME_TAIL_LENGTH = 17;
const MAX_TOOLTIP_FILES = 20;
const LAYOUTS = { single: 'single-end', paired: 'paired', interleaved: 'interleaved' };

/** Shows the first lane's files, shortened in the middle: their ends tell mates and lanes apart. */
export function renderFiles({ lanes }: Sample) {
  const renderFile = (path: string) => {
    const name = getBaseName(path);
    const tailOffset = Math.max(0, name.length - FILE_NAME_TAIL_LENGTH);
    return h('div', { style: 'display: flex; white-space: pre; overflow: hidden' }, [
      h('span', { class: 'clip', style: 'white-space: pre' }, name.slice(0, tailOffset)),
      name.slice(tailOffset),
    ]);
  };
  const paths = lanes.flat();
  const title = paths.slice(0, MAX_TOOLTIP_FILES).join('\n');
  const moreText =
    lanes.length > 1 && h('div', `and ${pluralize(paths.length - lanes[0].length, 'more file')}`);
  return h('div', { class: 'muted', style: 'font-size: 12px; line-height: 1.3', title }, [
    ...lanes[0].map(renderFile),
    moreText,
  ]);
}

function renderReadCount({ summary }: SampleRow) {
  if (!summary) return '–';
  // A preview reads only the start of a large file.
  const countText = summary.whole
    ? formatCount(summary.reads)
    : `about ${formatCount(+summary.reads.toPrecision(2))}`;
  return h('div', { style: 'line-height: 1.3' }, [
    countText,
    h('div', { class: 'small muted' }, LAYOUTS[summary.layout]),
  ]);
}

/** Creates the columns that follow a sample's name and files, for a table with `table-layout="fixed"`. */
export function createSummaryColumns<Row extends SampleRow>(): DataTableBaseColumn<Row>[] {
  return [
    {
      ...createNumberColumn<Row>('Reads', ({ summary }) => summary?.reads),
      width: 124,
      render: renderReadCount,
    },
    { ...createNumberColumn<Row>('Length', ({ summary }) => summary?.lengths.mean), width: 80 },
    {
      ...createNumberColumn<Row>(
        'Quality',
        ({ summary }) => summary?.meanQuality,
        (quality) => `Q${quality.toFixed(0)}`,
      ),
      width: 80,
    },
  ];
}

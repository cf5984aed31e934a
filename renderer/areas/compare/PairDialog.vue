<script setup lang="ts">
import { NSpin } from 'naive-ui';
import { computed } from 'vue';
import { pairQuery } from '../../../worker/contract/queries/comparison.ts';
import type { Comparison } from '../../../worker/contract/data/comparison.ts';
import { formatCount, formatPercent, divideOrZero } from '../../../worker/contract/common/format.ts';
import { ROOT } from '../../../worker/contract/data/taxonomy.ts';
import FailureAlert from '../../components/FailureAlert.vue';
import FormDialog from '../../components/FormDialog.vue';
import StatList from '../../components/StatList.vue';
import { useQuery } from '../../composables/query.ts';

const LINE_WIDTH = 80;
const POSITION_WIDTH = 6;

const { comparison, directory, pair } = defineProps<{
  comparison: Comparison;
  directory: string;
  pair: [number, number];
}>();
const {
  data: alignment,
  failure,
  loading,
} = useQuery(pairQuery, () => ({ directory, a: pair[0], b: pair[1] }));

const names = computed(() => {
  const { ids, taxa, taxonomy } = comparison;
  return pair.map((i) => (taxa[i] === ROOT ? ids[i] : `${ids[i]} (${taxonomy.names[taxa[i]]})`));
});

const formattedAlignment = computed(() => {
  if (!alignment.value) return undefined;
  const { score, rows, starts } = alignment.value;
  const matchLine = Array.from(rows[0], (base, index) =>
    base === rows[1][index] && 'ACGT'.includes(base) ? '|' : ' ',
  ).join('');
  const positions = [...starts];
  const blocks = Array.from({ length: Math.ceil(matchLine.length / LINE_WIDTH) }, (_, block) => {
    const sliceBlock = (text: string) => text.slice(block * LINE_WIDTH, (block + 1) * LINE_WIDTH);
    const [upper, lower] = rows.map((row, rowIndex) => {
      const startText = String(positions[rowIndex] + 1).padStart(POSITION_WIDTH);
      positions[rowIndex] += sliceBlock(row).replaceAll('-', '').length;
      return `${startText} ${sliceBlock(row)} ${positions[rowIndex]}`;
    });
    return `${upper}\n${' '.repeat(POSITION_WIDTH)} ${sliceBlock(matchLine)}\n${lower}`;
  });
  return {
    text: blocks.join('\n\n') || 'These two have no base in common.',
    stats: [
      { label: 'Score', value: formatCount(score) },
      {
        label: 'Identity',
        value: formatPercent(divideOrZero(matchLine.replaceAll(' ', '').length, matchLine.length)),
      },
      { label: 'Columns', value: formatCount(matchLine.length) },
      { label: 'Gap columns', value: formatCount(rows.join('').split('-').length - 1) },
    ],
  };
});
</script>

<template>
  <FormDialog title="Alignment" :width="820">
    <p>
      <b>{{ names[0] }}</b> above <b>{{ names[1] }}</b>. Positions count along the strand that was compared.
    </p>
    <NSpin v-if="loading" />
    <FailureAlert :failure />
    <template v-if="formattedAlignment">
      <StatList :stats="formattedAlignment.stats" />
      <pre tabindex="0">{{ formattedAlignment.text }}</pre>
    </template>
  </FormDialog>
</template>

<style scoped>
pre {
  max-height: 50vh;
  margin: 0;
  overflow: auto;
  font-size: 12.5px;
  line-height: 1.25;
}
</style>

import { TestTubes } from '@lucide/vue';
import type { Area } from '../../area.ts';

export default {
  screens: [
    {
      path: '/samples',
      title: 'Samples',
      icon: TestTubes,
      group: 'classify',
      order: 30,
      component: () => import('./SamplesScreen.vue'),
    },
  ],
  panels: [
    { location: 'samples', title: 'Read files', order: 1, component: () => import('./SampleTable.vue') },
  ],
} satisfies Area;

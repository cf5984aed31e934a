import { Network } from '@lucide/vue';
import type { Area } from '../../area.ts';

export default {
  screens: [
    {
      path: '/classifiers/:id?',
      title: 'Classifiers',
      icon: Network,
      group: 'classify',
      order: 20,
      component: () => import('./ClassifiersScreen.vue'),
    },
  ],
  panels: [
    { location: 'classifier', title: 'Summary', order: 1, component: () => import('./SummaryPanel.vue') },
  ],
} satisfies Area;

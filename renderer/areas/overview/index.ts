import { Compass } from '@lucide/vue';
import type { Area } from '../../area.ts';

export default {
  screens: [
    {
      path: '/overview',
      title: 'Overview',
      icon: Compass,
      group: 'classify',
      order: 5,
      component: () => import('./OverviewScreen.vue'),
    },
  ],
} satisfies Area;

import './no-eval.ts';
import '@fontsource-variable/inter/wght.css';
import { createPinia } from 'pinia';
import { createApp } from 'vue';
import { createRouter, createWebHashHistory } from 'vue-router';
import { FONT_FAMILY } from '../worker/figures/common/theme.ts';
import App from './App.vue';
import { screens } from './areas.ts';
import { useAppStore } from './stores/app.ts';
import { showFailure } from './stores/failures.ts';
import './style.css';

const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    ...screens.map(({ path, component, group }) => ({ path, component, props: true, meta: { group } })),
    { path: '/:unknown(.*)*', redirect: screens[0].path },
  ],
});

const app = createApp(App).use(createPinia()).use(router);
app.config.errorHandler = showFailure;
window.addEventListener('unhandledrejection', ({ reason }) => showFailure(reason));
// A file dropped outside a drop zone must not navigate the window.
for (const type of ['dragover', 'drop']) window.addEventListener(type, (event) => event.preventDefault());

// Figures measure their labels, and ECharts caches the widths, so the font must be loaded first.
await Promise.all([useAppStore().connect(), document.fonts.load(`12px '${FONT_FAMILY}'`)]);
app.mount('#app');

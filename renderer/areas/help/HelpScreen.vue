<script setup lang="ts">
import { computed, ref, useTemplateRef, watch, watchPostEffect } from 'vue';
import { useRoute } from 'vue-router';
import SearchBox from '../../components/SearchBox.vue';
import { listSections, renderPage, toAnchor } from './manual.ts';
import { createManualSearch } from './search.ts';

const props = defineProps<{ page?: string }>();
const route = useRoute();
const currentPage = computed(() => props.page || 'tutorial.md');
const contents = useTemplateRef('contents');
const article = useTemplateRef('article');

const query = ref('');
// The index is built on the first search.
const search = computed(() => createManualSearch(listSections()));
const results = computed(() => (query.value.trim() ? search.value(query.value) : undefined));
watch(
  () => route.fullPath,
  () => (query.value = ''),
);

watchPostEffect(() => contents.value?.replaceChildren(...renderPage('README.md')));
watchPostEffect(() => {
  article.value?.replaceChildren(...renderPage(currentPage.value));
  const heading = route.hash && article.value?.querySelector(`#${CSS.escape(route.hash.slice(1))}`);
  if (heading) heading.scrollIntoView();
  else article.value?.scrollTo(0, 0);
  for (const link of contents.value?.querySelectorAll('a') ?? []) {
    link.ariaCurrent = link.hash === `#/help/${currentPage.value}` ? 'page' : null;
  }
});
</script>

<template>
  <div class="manual">
    <div class="contents">
      <SearchBox v-model="query" label="Search the manual" />
      <nav ref="contents" aria-label="Manual" @click="query = ''" />
    </div>
    <section v-if="results" aria-label="Search results" class="stack">
      <p v-if="!results.length" class="muted">Nothing in the manual matches “{{ query }}”.</p>
      <div
        v-for="({ page: path, pageTitle, heading, excerpt }, index) in results"
        :key="index"
        style="max-width: 820px"
      >
        <RouterLink :to="{ path: `/help/${path}`, hash: `#${toAnchor(heading)}` }" @click="query = ''">
          <b>{{ heading === pageTitle ? heading : `${pageTitle} › ${heading}` }}</b>
        </RouterLink>
        <p class="muted">{{ excerpt }}</p>
      </div>
    </section>
    <article v-else ref="article" tabindex="0" />
  </div>
</template>

<style>
.manual {
  display: grid;
  grid-template-columns: 230px minmax(0, 1fr);
  height: 100vh;

  > * {
    overflow: auto;
    padding: 18px 24px 32px;
  }

  .contents {
    border-right: 1px solid var(--line);
  }

  nav {
    h2 {
      margin: 16px 0 4px;
      color: var(--muted);
      font-size: 12px;
    }

    ul {
      margin: 0;
      padding: 0;
      list-style: none;
    }

    a {
      display: block;
      padding: 3px 0;
      color: var(--text);
    }

    a[aria-current] {
      color: var(--accent);
      font-weight: 600;
    }
  }

  article {
    line-height: 1.6;

    > * {
      max-width: 820px;
      margin: 0 0 12px;
    }

    :is(h2, h3) {
      margin-top: 26px;
    }

    h2 {
      font-size: 17px;
    }

    img {
      max-width: 100%;
      border: 1px solid var(--line);
      border-radius: 8px;
    }

    pre {
      overflow: auto;
      padding: 10px 14px;
      border: 1px solid var(--line);
      border-radius: 6px;
    }

    code {
      font-size: 12.5px;
    }

    table {
      border-collapse: collapse;
      font-size: 13px;
    }

    :is(th, td) {
      padding: 5px 16px 5px 0;
      border-bottom: 1px solid var(--line);
      text-align: left;
      vertical-align: top;
    }
  }
}
</style>

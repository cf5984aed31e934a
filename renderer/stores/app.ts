import { createEventHook } from '@vueuse/core';
import { defineStore } from 'pinia';
import { shallowReactive, shallowRef, type ShallowRef } from 'vue';
import type { AppState, MenuAction, AppNotification } from '../../worker/contract/common/app.ts';
import { isActive, type JobActivity } from '../../worker/contract/data/project.ts';
import { bridge, invokeCommand } from '../bridge.ts';

/** The renderer's replica of the main process's state. Only notices from the main process update it. */
export const useAppStore = defineStore('app', () => {
  // Set by `connect`, before the first render.
  const state = shallowRef() as ShallowRef<AppState>;
  const activity = shallowReactive(new Map<string, JobActivity>());
  const menuHook = createEventHook<MenuAction>();

  function onNotice(notice: AppNotification): void {
    if (notice.type === 'menu') return void menuHook.trigger(notice.action);
    if (notice.type === 'state') {
      const previouslyActiveIds = state.value?.project?.jobs.filter(isActive).map(({ id }) => id) ?? [];
      if (notice.state.project?.directory !== state.value?.project?.directory) activity.clear();
      state.value = notice.state;
      // Clear the progress and events of a restarted job.
      for (const { id } of notice.state.project?.jobs.filter(isActive) ?? []) {
        if (!previouslyActiveIds.includes(id)) activity.delete(id);
      }
      return;
    }
    const { progress, events = [] } = activity.get(notice.id) ?? {};
    if (notice.type === 'progress') activity.set(notice.id, { progress: notice.progress, events });
    else activity.set(notice.id, { progress, events: [...events, notice.event] });
  }

  async function connect(): Promise<void> {
    bridge.listen(onNotice);
    state.value = await invokeCommand('state', {});
    for (const [id, jobActivity] of Object.entries(await invokeCommand('jobActivity', {})))
      activity.set(id, jobActivity);
  }

  return { state, activity, connect, onMenu: menuHook.on };
});

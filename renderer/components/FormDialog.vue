<script setup lang="ts">
/**
 * A modal dialog that is open while mounted. It emits `close` when `submit` succeeds, and shows the failure
 * otherwise.
 */
import { NButton, NCard, NModal } from 'naive-ui';
import { ref, shallowRef, useId } from 'vue';
import { toFailure, type Failure } from '../../worker/contract/common/failure.ts';
import FailureAlert from './FailureAlert.vue';

const {
  submit,
  disabled,
  width = 500,
} = defineProps<{
  title: string;
  /** The label of the button that submits. */
  action?: string;
  submit?: () => unknown;
  disabled?: boolean;
  danger?: boolean;
  width?: number;
}>();
const emit = defineEmits<{ close: [] }>();
const form = useId();
const isSubmitting = ref(false);
const failure = shallowRef<Failure>();

async function onSubmit(): Promise<void> {
  if (disabled || isSubmitting.value) return;
  isSubmitting.value = true;
  try {
    await submit?.();
    emit('close');
  } catch (error) {
    const submitFailure = toFailure(error);
    failure.value = submitFailure.kind === 'cancelled' ? undefined : submitFailure;
  } finally {
    isSubmitting.value = false;
  }
}
</script>

<template>
  <NModal show :mask-closable="false" transform-origin="center" @esc="emit('close')">
    <NCard
      :title
      role="dialog"
      aria-modal="true"
      :aria-label="title"
      :style="{ width: `${width}px`, maxWidth: '94vw', maxHeight: '94vh' }"
      content-style="overflow-y: auto; min-height: 0; padding-bottom: 4px"
      footer-style="padding-top: 16px"
    >
      <form :id="form" class="stack" @submit.prevent="onSubmit">
        <slot />
        <FailureAlert :failure />
      </form>
      <template #footer>
        <div class="row">
          <div class="row grow"><slot name="footer" /></div>
          <NButton @click="emit('close')">{{ action ? 'Cancel' : 'Close' }}</NButton>
          <NButton
            v-if="action"
            :type="danger ? 'error' : 'primary'"
            attr-type="submit"
            :form
            :disabled
            :loading="isSubmitting"
          >
            {{ action }}
          </NButton>
        </div>
      </template>
    </NCard>
  </NModal>
</template>

<script setup lang="ts">
import { NButton } from 'naive-ui';
import ActionMenu from '../../components/ActionMenu.vue';
import { importClassifierDirectory, importClassifierFile } from './transfer.ts';

const ACTIONS = { 'From one file…': importClassifierFile, 'From a directory…': importClassifierDirectory };
</script>

<template>
  <ActionMenu label="Import a classifier" :actions="ACTIONS">
    <NButton aria-haspopup="menu">Import a classifier</NButton>
  </ActionMenu>
</template>

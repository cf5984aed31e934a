import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

export default defineConfig(
  globalIgnores(['dist', 'release', 'test-results', '.cache']),
  js.configs.recommended,
  ts.configs.recommended,
  vue.configs['flat/essential'],
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'smart'],
      'object-shorthand': 'error',
      'no-useless-rename': 'error',
      'vue/no-v-html': 'error',
    },
  },
  {
    files: ['renderer/**'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: ts.parser } },
  },
  {
    // AssemblyScript has real 64-bit integers, and a `const` there must be known at compile time.
    files: ['worker/kernels/**'],
    rules: { 'no-loss-of-precision': 'off', eqeqeq: 'off' },
  },
);

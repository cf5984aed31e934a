#!/usr/bin/env node
import module from 'node:module';

// Worker threads find the cache through the environment.
const { directory } = module.enableCompileCache();
if (directory) process.env.NODE_COMPILE_CACHE ??= directory;
await import('../dist/cli.js');

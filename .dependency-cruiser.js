/** The directories of worker/, from the lowest layer to the highest. Each imports only from earlier ones. */
const LAYERS = `contract figures runtime io sequence statistics taxonomy storage preprocess encoding learning
  classifier methods denoise abundance pipeline inspection comparison evaluation study export jobs queries
  project`.split(/\s+/);

const RENDERER_LAYERS = '^worker/(contract|figures)/';

/** @type {(name: string, from: string, to: object) => object} */
const forbid = (name, from, to) => ({ name, severity: 'error', from: { path: from }, to });

export default {
  forbidden: [
    forbid('no-cycles', '', { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('known-layers-only', '', {
      path: `^worker/(?!(${[...LAYERS, 'kernels'].join('|')})/|package\\.ts)`,
    }),
    ...LAYERS.slice(0, -1).map((layer, index) =>
      forbid(`${layer}-imports-lower-layers`, `^worker/${layer}/`, {
        path: `^worker/(${LAYERS.slice(index + 1).join('|')})/`,
      }),
    ),
    forbid('kernels-are-self-contained', '^worker/kernels/', { pathNot: '^worker/kernels/' }),
    forbid('kernels-load-as-webassembly', '^(?!worker/kernels/)', { path: '^worker/kernels/' }),
    forbid('engine-runs-without-the-app', '^(worker|cli)/', {
      path: '^(electron|renderer)/|node_modules/(electron|vue|pinia)/',
    }),
    forbid('renderer-imports-contract-and-figures', `^renderer/|${RENDERER_LAYERS}`, {
      path: '^(worker|electron|cli)/|node_modules/(electron|better-sqlite3)/',
      pathNot: RENDERER_LAYERS,
    }),
    forbid('renderer-has-no-node', `^renderer/|${RENDERER_LAYERS}`, { dependencyTypes: ['core'] }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '^renderer/vite\\.config\\.ts$' },
    tsPreCompilationDeps: true,
    skipAnalysisNotInRules: true,
  },
};
